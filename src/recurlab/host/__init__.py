"""What this machine and this Python allow: cores, memory, files, signals and libraries."""
