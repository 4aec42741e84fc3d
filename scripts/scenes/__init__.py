"""The scenes that draw_samples.py saves. Each is painted from back to front, with an object id for every pixel."""
