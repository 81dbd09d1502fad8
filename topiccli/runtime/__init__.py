"""What every layer needs from the machine: progress, processes and whole-or-nothing files."""
