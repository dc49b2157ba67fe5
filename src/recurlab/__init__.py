"""Classic recursion problems, each with a readable reference and a fast native twin.

PYTEST_DONT_REWRITE keeps pytest from warning when a program imports this before it starts pytest.
"""

__version__ = "1.4.0"
