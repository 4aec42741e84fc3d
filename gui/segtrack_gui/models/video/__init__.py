"""Following objects through time, and measuring how they move."""
