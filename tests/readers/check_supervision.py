import os

import pytest
import supervision


@pytest.mark.parametrize("kind", ["plain", "polygons"])
def test_yolo(kind):
    root = f"{os.environ['EXPORTS']}/{kind}/yolo"
    data = supervision.DetectionDataset.from_yolo(f"{root}/images", f"{root}/labels", f"{root}/data.yaml")
    found = [each for each in data.annotations.values() if len(each)]
    assert (data.classes, len(data), len(found)) == (['猫 & "é"'], 9, 5)
    if kind == "plain":
        assert found[0].xyxy.astype(int).tolist() == [[2, 2, 12, 12]]
    else:
        assert found[0].mask.sum() == 84
