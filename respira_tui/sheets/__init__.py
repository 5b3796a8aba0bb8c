"""Reading and writing rows: CSV, TSV, JSON and Excel."""
