"""The sample pictures and clips that are installed with segtrack."""

from importlib import import_module
from pathlib import Path


def sample_paths() -> list[Path]:
    """The images, then the videos. Their true masks are in the `masks` folder beside them."""
    root = Path(import_module("segtrack_samples").__path__[0])  # A namespace package lists every installed copy.
    return [path for kind in ("images", "videos") for path in sorted((root / kind).iterdir()) if path.is_file()]
