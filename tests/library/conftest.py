import numpy as np
import pytest
from PIL import Image

import segtrack


@pytest.fixture
def blank_project(tmp_path):
    """Makes a project on grey media: an image, or a folder of frames."""

    def make(frames=1, shape=(23, 37), name="clip"):
        path = tmp_path / (f"{name}.png" if frames == 1 else name)
        picture = Image.fromarray(np.full((*shape, 3), 128, np.uint8))
        if frames == 1:
            picture.save(path)
        else:
            path.mkdir()
            for frame in range(frames):
                picture.save(path / f"{frame}.png")
        return segtrack.Project(path)

    return make
