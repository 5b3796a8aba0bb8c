"""Work that the UI, the command line and MCP share: runs, batches, groups, push and pull."""
