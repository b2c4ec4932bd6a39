"""A run: its ledger, its folder, and the loop that fills them."""
