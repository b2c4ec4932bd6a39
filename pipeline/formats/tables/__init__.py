"""Tables as users bring them, and as they need them."""
