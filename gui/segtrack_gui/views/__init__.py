"""Widgets. Each shows a model and passes what the user does back to it."""
