"""One function a command. The command line is made from their signatures, and calls nothing else."""
