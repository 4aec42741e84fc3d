import numpy as np

from segtrack_core.backgrounds import average_blocks, compare_with_background, learn_background


def arrays():
    random = np.random.default_rng(0)
    return *random.uniform(30, 255, (2, 500, 3)).astype(np.float32), random.uniform(0, 99, 500).astype(np.float32)


def test_comparing_matches_a_projection_on_the_mean():
    colors, means, variances = arrays()
    scores, shades, tints = np.empty((3, 500), np.float32)
    compare_with_background(colors, means, variances, 30.0, scores, shades, tints)
    fitted = np.array([np.linalg.lstsq(mean[:, None], color)[0][0] for color, mean in zip(colors, means, strict=True)])
    np.testing.assert_allclose(scores, np.linalg.norm(colors - means, axis=1) / np.sqrt(variances + 30), atol=0.02)
    np.testing.assert_allclose(shades, fitted, rtol=1e-3)
    np.testing.assert_allclose(tints, np.linalg.norm(colors - fitted[:, None] * means, axis=1), atol=0.5)


def test_learning_is_a_running_mean_with_capped_distances():
    colors, means, variances = arrays()
    rates = np.linspace(0, 1, 500, dtype=np.float32)
    distances = np.minimum(np.square(colors - means).sum(axis=1), 9000)
    expected = means + rates[:, None] * (colors - means), variances + rates * (distances - variances)
    learn_background(colors, rates, 9000.0, means, variances)
    np.testing.assert_allclose(means, expected[0], rtol=1e-4)
    np.testing.assert_allclose(variances, expected[1], rtol=1e-4)


def test_blocks_are_averaged_with_the_edge_repeated():
    for channels, side in (3, 2), (4, 3), (3, 7):
        image = np.random.default_rng(0).integers(256, size=(20, 31, channels), dtype=np.uint8)
        padded = np.pad(image[..., :3], [(0, -20 % side), (0, -31 % side), (0, 0)], "edge")
        expected = padded.reshape(len(padded) // side, side, -1, side, 3).mean(axis=(1, 3))
        means = np.empty(expected.shape, np.uint8)
        average_blocks(image.reshape(20, -1), channels, side, means)
        np.testing.assert_allclose(means, expected, atol=0.501)
