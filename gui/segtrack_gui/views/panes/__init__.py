"""The two pictures, and what is drawn on them."""
