"""The command line: options in, one call to the API, a table out."""
