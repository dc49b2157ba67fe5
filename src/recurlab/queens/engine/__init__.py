"""The back ends: what they are, what their units mean, and how threads share them."""
