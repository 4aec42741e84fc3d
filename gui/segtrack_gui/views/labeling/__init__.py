"""The list of objects, and the table of measurements."""
