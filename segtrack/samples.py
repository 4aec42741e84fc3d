"""The sample pictures and clips that are installed with segtrack."""

from importlib.resources import files
from pathlib import Path


def sample_paths() -> list[Path]:
    """The images, then the videos. Their true masks are in the `masks` folder beside them."""
    folders = (Path(str(files("segtrack_samples") / kind)) for kind in ("images", "videos"))
    return [path for folder in folders for path in sorted(folder.iterdir()) if path.is_file()]
