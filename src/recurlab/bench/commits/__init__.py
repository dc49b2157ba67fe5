"""Race the code of two commits in turns: `--against`."""
