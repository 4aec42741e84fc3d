"""What is open, and how it is opened, saved, recovered, imported into and exported."""
