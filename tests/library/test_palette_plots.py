import numpy as np
import pytest
from scipy.cluster import hierarchy

from segtrack.palettes import quantize
from segtrack.palettes.comparison import rms_error
from segtrack.palettes.plots import dendrogram


@pytest.mark.parametrize("clusters", [2, 5, 60])
def test_the_rule_of_a_dendrogram_crosses_one_branch_for_each_cluster(clusters):
    chart = dendrogram(hierarchy.ward(np.random.default_rng(0).normal(size=(200, 3))), clusters)
    assert sum(line[end, 1] < chart.level < line[1, 1] for line in chart.lines for end in (0, 3)) == clusters


def test_the_error_counts_visible_pixels_only():
    image = np.random.default_rng(0).integers(256, size=(20, 30, 4), dtype=np.uint8)
    image[:10, :, 3] = 0
    result = quantize(image, 4)
    differences = (result.image.astype(float) - image)[image[..., 3] > 0, :3]
    assert rms_error(result) == pytest.approx(np.sqrt(np.mean(differences**2)))
