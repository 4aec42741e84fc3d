import numpy as np

from segtrack_core.network import evaluate
from segtrack_core.network_training import BATCH, new_learner, train


def test_the_gradient_matches_finite_differences():
    random = np.random.default_rng(0)
    learner = new_learner(4, random)
    learner.weights[-2] = random.normal(size=learner.weights.shape[1])
    examples = np.column_stack([random.normal(size=(BATCH, 4)), random.random(BATCH)]).astype(np.float32)

    def loss(weights):
        values = examples[:, :-1]
        for layer in weights[:5], weights[5:-2]:
            values = np.maximum(values @ layer[:-1] + layer[-1], 0)
        odds = values @ weights[-2] + weights[-1, 0]
        return np.mean(np.logaddexp(0, odds) - examples[:, -1] * odds)

    weights = learner.weights.astype(float)
    nudges = 1e-7 * np.eye(weights.size).reshape(-1, *weights.shape)
    slopes = [(loss(weights + nudge) - loss(weights)) / 1e-7 for nudge in nudges]
    train(learner, examples, np.arange(BATCH), 0.0)
    assert np.allclose(10 * learner.means.ravel(), slopes, atol=1e-4)  # One step keeps a tenth of the gradient.


def test_it_learns_classes_that_no_line_parts():
    random = np.random.default_rng(0)
    points = random.normal(size=(2000, 2)).astype(np.float32)
    labels = points.prod(axis=1) > 0
    learner = new_learner(2, random)
    train(learner, np.column_stack([points, labels]), random.integers(1000, size=20_000), 0.01)
    assert np.mean((evaluate(learner.network, points[1000:]) > 0) == labels[1000:]) > 0.95
