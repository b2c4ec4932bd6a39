"""A run: its books, its folder, and the loop that fills them."""
