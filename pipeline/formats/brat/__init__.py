"""brat's standoff files, and their meaning as documents."""
