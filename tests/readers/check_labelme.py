import os

import pytest
from labelme._label_file import read_label_file
from labelme.utils import shapes_to_label


@pytest.mark.parametrize("kind", ["plain", "polygons"])
def test_labelme(kind):
    shapes = read_label_file(f"{os.environ['EXPORTS']}/{kind}/labelme/clip/00000.json").shapes
    classes, _ = shapes_to_label((23, 37), shapes, {'猫 & "é"': 1})
    assert classes.sum() == classes[2:12, 2:12].sum() == 84
