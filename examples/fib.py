"""A recursion that repeats itself. See it with: recurlab calls examples/fib.py:fib 5"""


def fib(n):
    return n if n < 2 else fib(n - 1) + fib(n - 2)
