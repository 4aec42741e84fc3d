"""Small inputs for batches, and a way to compare what they write."""

from PIL import Image

from moving_shapes import disc, ground, painted


def save_picture(path, seed=0, shape=(40, 60)):
    path.parent.mkdir(parents=True, exist_ok=True)
    Image.fromarray(painted(ground(shape=shape, seed=seed), disc(15 + seed % 30, 20, shape=shape))).save(path)
    return path


def save_clip(folder, count=12):
    """A disc of radius 12 that starts at (15, 20) and moves right by two pixels a frame."""
    for step in range(count):
        save_picture(folder / f"{step}.png", 2 * step)
    return folder


def contents(folder):
    """The bytes of each file that is not hidden."""
    files = {path.relative_to(folder).as_posix(): path for path in folder.rglob("*") if path.is_file()}
    return {name: path.read_bytes() for name, path in files.items() if "/." not in f"/{name}"}
