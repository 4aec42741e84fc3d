"""Running one task on many files, here or on a Dask cluster. docs/commands.md describes the behaviour."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
