import numpy as np

from segtrack_core.correlation_filters import absorb, refine, respond
from segtrack_core.lanes import LANES

SIDE = 6
HALF = SIDE, SIDE // 2 + 1


def spectrum(channels):
    transform = np.fft.rfft2(channels, axes=(0, 1))
    return np.ascontiguousarray(np.stack([transform.real, transform.imag], axis=2), np.float32)


def convolution_matrix(sample):
    flipped = np.roll(sample[::-1, ::-1], (1, 1), (0, 1))
    return np.array([np.roll(flipped, shift, (0, 1)).ravel() for shift in np.ndindex(SIDE, SIDE)])


def test_the_response_is_a_circular_convolution():
    weights, sample = np.random.default_rng(0).normal(size=(2, SIDE, SIDE, LANES))
    response = np.fft.irfft2(respond(spectrum(weights), spectrum(sample)))
    assert np.allclose(response.ravel(), convolution_matrix(sample) @ weights.ravel(), atol=1e-3)


def test_the_filter_solves_the_penalized_least_squares_problem():
    random = np.random.default_rng(1)
    samples, responses = random.normal(size=(3, SIDE, SIDE, LANES)), random.normal(size=(3, SIDE, SIDE))
    moments = np.zeros((*HALF, LANES, 2, LANES), np.float32)
    goal, weights = np.zeros((2, *HALF, 2, LANES), np.float32)
    for sample, response, rate in zip(samples, responses, [1.0, 0.5, 0.2], strict=True):
        absorb(moments, goal, spectrum(sample), np.fft.rfft2(response).astype(np.complex64), rate)
    refine(weights, moments, goal, (2.0, 3.0, 5.0), 200)

    bowl = np.sin(np.pi * np.arange(SIDE) / SIDE) ** 2
    left, right = np.diag(np.repeat((2 + 3 * bowl + 5 * bowl[:, None]).ravel() ** 2, LANES)), 0
    for matrix, response, share in zip(map(convolution_matrix, samples), responses, [0.4, 0.4, 0.2], strict=True):
        left, right = left + share * matrix.T @ matrix, right + share * matrix.T @ response.ravel()
    assert np.allclose(weights, spectrum(np.linalg.solve(left, right).reshape(SIDE, SIDE, LANES)), atol=1e-4)


def test_nothing_to_learn_leaves_the_filter_empty():
    goal, weights = np.zeros((2, *HALF, 2, LANES), np.float32)
    refine(weights, np.zeros((*HALF, LANES, 2, LANES), np.float32), goal, (1.0, 1.0, 1.0), 5)
    assert not weights.any()
