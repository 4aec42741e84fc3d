import numpy as np

from segtrack.boxes import Box
from segtrack.coverage import Coverage, Status, next_frame
from segtrack.states import State

BOX = Box(1, 1, 4, 4)
STATES = {
    "K": State(BOX, keyframe=True),
    "t": State(BOX, confidence=0.8),
    "?": State(BOX, confidence=0.2),
    "x": State(None, confidence=0),
    "A": State(None, keyframe=True),
}


def states_of(letters):
    return {frame: STATES[letter] for frame, letter in enumerate(letters) if letter != " "}


def coverage_of(letters):
    coverage = Coverage(len(letters))
    coverage.update(states_of(letters))
    return coverage


def test_a_gap_is_lost_unless_the_user_marked_it():
    coverage = coverage_of(" Kt?xxttxAxt")
    assert "".join(Status(each).name[0] for each in coverage.status) == "UTTDLLTTAAAT"
    assert coverage.doubts().tolist() == [3]
    assert (coverage.nearest_visible(5), coverage.nearest_visible(0)) == (3, 1)


def test_updates_agree_with_starting_afresh():
    random, coverage = np.random.default_rng(0), Coverage(30)
    for _ in range(50):
        letters = "".join(random.choice(list("Kttt?xA "), 30))
        coverage.update(states_of(letters))
        for column in ("status", "confidence", "keyframes", "visible"):
            assert np.array_equal(getattr(coverage, column), getattr(coverage_of(letters), column))


def test_one_lost_frame_in_ten_thousand_still_shows():
    coverage = coverage_of("K" + "t" * 7000 + "x" + "t" * 2998)
    picture = coverage.picture(500, 10)
    assert np.flatnonzero(picture[0, :, 0] > picture[0, :, 2]).tolist() == [350]
    assert (picture[:, 100, 3] == 255).sum() == 8
    assert coverage_of("K" * 1000).spread_keyframes(4) == [0, 250, 500, 750]


def test_the_next_frame_in_either_direction():
    candidates = [np.array([2, 9]), np.array([5])]
    assert [next_frame(candidates, 5, step) for step in (1, -1)] == [9, 2]
    assert next_frame(candidates, 9, 1) is next_frame([], 0, 1) is None
