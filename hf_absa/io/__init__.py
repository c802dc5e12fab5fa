"""A file to rows, rows to a file, and downloads."""
