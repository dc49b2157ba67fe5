"""Windows and terminal games: events in, calls to the problems, and pictures out."""
