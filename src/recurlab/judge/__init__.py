"""Say whether a program is right: a file becomes something runnable, and its output a verdict."""
