"""The palette of a picture, and the comparison of the methods that find it."""
