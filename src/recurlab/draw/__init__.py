"""State in, picture out. Nothing here needs a screen."""
