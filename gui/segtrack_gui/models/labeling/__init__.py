"""Regions, and the objects that are made from them or drawn by hand."""
