import os

import datumaro
import pytest


@pytest.mark.parametrize("kind", ["plain", "polygons"])
def test_cvat(kind):
    data = datumaro.Dataset.import_from(f"{os.environ['EXPORTS']}/{kind}/cvat/clip", "cvat")
    shown = {
        item.attributes["frame"]: each for item in data for each in item.annotations if not each.attributes["outside"]
    }
    assert sorted(shown) == [0, 1, 2, 6, 7]
    assert list(shown[0].get_bbox()) == [2, 2, 10, 10]
    assert shown[0].get_area() == (100 if kind == "plain" else 84)
