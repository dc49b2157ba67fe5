def count(n: int, orbit: int) -> int:
    """Solutions unchanged by a half turn (orbit 2) or a quarter turn (orbit 4)."""
