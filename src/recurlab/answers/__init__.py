"""Whether two answers agree, and where they first differ."""
