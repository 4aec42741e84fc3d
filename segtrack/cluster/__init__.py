"""Clustering of any (n, d) points. A weight counts as that many copies of its point. `__init__.pyi` lists the names."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
