"""The connection to an installed bridge over HTTP."""
