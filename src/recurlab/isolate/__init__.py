"""Run someone else's code: start it, feed it, limit it, measure it and stop it.

This guards against accidents, such as a loop that never ends. It is no sandbox: the code runs
with the user's rights.
"""
