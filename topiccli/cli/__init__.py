"""One file a command: options in, a library call, a table out."""
