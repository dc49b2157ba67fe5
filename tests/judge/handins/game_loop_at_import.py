"""A game whose loop runs at the top level, and polls for clicks."""

import time

clicks = []
while not clicks:
    time.sleep(0.0001)
