"""Turning clicks and boxes into an object's mask: first patch by patch, then pixel by pixel along the border."""
