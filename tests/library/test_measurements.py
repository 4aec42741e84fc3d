import numpy as np
import pytest

from segtrack.labels import region_masks
from segtrack.masks import PackedMask
from segtrack.measurements import measure_mask, measure_masks


@pytest.mark.parametrize("step", [1, 3, 10**10])
def test_region_masks_are_those_of_each_label(step):
    labels = np.random.default_rng(0).integers(-2, 40, (9, 30)).repeat([1, 2, 11] * 10, axis=1) * step
    assert region_masks(labels, labels.shape) == [PackedMask.pack(labels == at) for at in np.unique(labels) if at >= 0]


@pytest.mark.parametrize("count", [3, 300])
def test_masks_measure_together_as_they_do_alone(count):
    random, masks = np.random.default_rng(0), []
    image = random.integers(256, size=(300, 400, 3), dtype=np.uint8)
    for corner in random.integers(280, size=(count, 2)).tolist():
        masks.append(PackedMask.pack(random.random((9, 14)) < 0.6, (300, 400), corner))
    masks[0] = masks[1]
    together = measure_masks(masks, image)
    np.testing.assert_allclose(together.angle, [mask.angle() for mask in masks], atol=1e-6)
    for name, column in together.columns().items():
        np.testing.assert_allclose(column, [measure_mask(mask, image).columns()[name][0] for mask in masks])
