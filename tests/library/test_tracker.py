import math

import numpy as np
import pytest

from moving_shapes import BLUE, RED, SHAPE, box_around, disc, ground, overlap, painted, square
from segtrack.errors import InputError
from segtrack.settings import TrackSettings
from segtrack.tracking import Tracker


@pytest.fixture(autouse=True, params=["combined", "color"])
def _each_method_as_default(request, monkeypatch):
    checked = TrackSettings.of
    monkeypatch.setattr(TrackSettings, "of", lambda **settings: checked(**{"method": request.param, **settings}))


def follow(frames, box, **settings):
    tracker = Tracker(frames[0], box, **settings)
    return [tracker.state, *map(tracker.update, frames[1:])]


def worst_miss(states, path):
    return max(math.dist(state.box.center, center) for state, center in zip(states, path, strict=True))


PATH = [(25 + 4 * step, 60 + round(20 * math.sin(step / 6))) for step in range(36)]


def test_a_disc_that_alternates_across_hue_zero_is_followed():
    frames = [painted(ground(), disc(*at), [(255, 10, 0), (255, 0, 10)][step % 2]) for step, at in enumerate(PATH)]
    states = follow(frames, box_around(*PATH[0]))
    assert worst_miss(states, PATH) <= 2
    assert min(state.confidence for state in states) > 0.9
    assert min(overlap(state.mask, disc(*at)) for state, at in zip(states, PATH, strict=True)) > 0.9


@pytest.mark.parametrize("level", [0, 128, 255])
@pytest.mark.parametrize("radius", [6, 12, 20])
def test_colorless_squares_pass_a_red_patch(level, radius):
    scene = painted(ground(), square(100, 50, 30))
    frames = [painted(scene, square(*at, radius), level) for at in PATH]
    assert worst_miss(follow(frames, box_around(*PATH[0], radius), masks=False), PATH) <= 2


@pytest.mark.parametrize("level", [0, 140, 255])
def test_a_gray_only_clip(level):
    frames = [painted(ground((90, 90, 90), seed=step), square(*at), level)[..., 0] for step, at in enumerate(PATH)]
    assert worst_miss(follow(frames, box_around(*PATH[0]), masks=False), PATH) <= 2


def test_the_layout_of_colors_tells_look_alikes_apart():
    def flag(frame, x, y, top, bottom):
        frame[y - 12 : y, x - 12 : x + 12], frame[y : y + 12, x - 12 : x + 12] = top, bottom
        return frame

    path = [(40 + 4 * step, 50) for step in range(30)]
    frames = [flag(flag(ground(), 100, 62, BLUE, RED), *at, RED, BLUE) for at in path]
    assert math.dist(follow(frames, box_around(*path[0]), masks=False)[-1].box.center, path[-1]) <= 2


@pytest.mark.parametrize("back_at", [(100, 60), (180, 20), (15, 100)])
def test_an_absent_disc_is_lost_and_found_again(back_at):
    path = [*PATH[:10], *[None] * 10, *[back_at] * 3]
    frames = [painted(ground(), disc(*at)) if at else ground() for at in path]
    states = follow(frames, box_around(*path[0]))
    assert all(state.box is None and state.mask is None and state.confidence < 0.6 for state in states[10:20])
    assert worst_miss(states[:10] + states[20:], path[:10] + path[20:]) <= 2
    assert overlap(states[20].mask, disc(*back_at)) > 0.85


def test_a_small_object_is_found_again_anywhere_in_a_large_frame():
    shape = 720, 1280
    empty = ground(shape=shape)
    tracker = Tracker(painted(empty, square(30, 30, 5, shape)), box_around(30, 30, 5), masks=False)
    assert not any(tracker.update(empty).box for _ in range(20))
    back = painted(empty, square(1200, 700, 5, shape))
    assert worst_miss([[tracker.update(back) for _ in range(8)][-1]], [(1200, 700)]) <= 2


def test_a_briefly_hidden_object_is_not_swapped_for_its_distant_twin():
    scene = painted(ground(), disc(180, 60, 8))
    shown = painted(scene, disc(20, 60, 8))
    states = follow([shown, shown, scene, scene, shown], box_around(20, 60, 8), masks=False)
    assert [state.box is None for state in states] == [False, False, True, True, False]
    assert worst_miss(states[-1:], [(20, 60)]) <= 2


def test_a_jump_is_caught_in_the_same_frame():
    path = [(30, 60), (32, 60), (85, 40), (87, 40)]
    assert worst_miss(follow([painted(ground(), disc(*at)) for at in path], box_around(*path[0])), path) <= 2


@pytest.mark.parametrize("draw", [disc, square])
@pytest.mark.parametrize(("first", "last"), [(12, 36), (36, 12), (20, 20)])
def test_the_box_follows_the_size(draw, first, last):
    radii = np.geomspace(first, last, 80)
    frames = [painted(ground(), draw(60 + step, 60, radius)) for step, radius in enumerate(radii)]
    states = follow(frames, box_around(60, 60, first))
    assert np.allclose([state.box[2:] for state in states], 2 * radii[:, None], rtol=0.15)
    assert overlap(states[-1].mask, draw(139, 60, last)) > 0.9


@pytest.mark.parametrize("side", [1, 2, 3, 5])
def test_tiny_boxes(side):
    path = [(20 + side / 2 + 2 * step, 30 + side / 2 + step) for step in range(25)]
    states = follow([painted(ground(), square(*at, side / 2)) for at in path], box_around(*path[0], side / 2))
    assert worst_miss(states, path) <= 1.5
    assert all(state.mask.any() and state.box.w < 2 * side for state in states)


@pytest.mark.parametrize("corner", [(12, 12), (188, 108)])
def test_a_box_in_a_corner_stays_there(corner):
    states = follow([painted(ground(), square(*corner))] * 30, box_around(*corner))
    assert np.allclose(states[-1].box, box_around(*corner), atol=2)


@pytest.mark.parametrize("step", [(4, 0), (-4, 0), (0, 3), (0, -3)])
def test_an_object_leaves_the_frame_and_comes_back(step):
    out = [(100 + step[0] * count, 60 + step[1] * count) for count in range(34)]
    truths = [disc(*at) for at in out + out[::-1]]
    states = follow([painted(ground(), truth) for truth in truths], box_around(100, 60))
    for state, truth in zip(states, truths, strict=True):
        assert state.box is None or state.box == pytest.approx(state.box.clipped(SHAPE))
        if not truth.any():
            assert state.box is None
        elif truth.sum() > truths[0].sum() / 2:
            assert overlap(state.mask, truth) > 0.7
    assert np.allclose(states[-1].box, box_around(100, 60), atol=4)


@pytest.mark.parametrize("shape", [(1, 1), (1, 40), (40, 2), SHAPE])
def test_a_box_that_fills_a_blank_frame_stays(shape):
    box = 0, 0, shape[1], shape[0]
    state = follow([np.zeros((*shape, 3), np.uint8)] * 8, box)[-1]
    assert state.box == pytest.approx(box, abs=1)
    assert state.mask.mean() > 0.5


def test_the_first_state_is_the_keyframe():
    frame, box = painted(ground(), disc(50, 60)), box_around(50, 60)
    state = Tracker(frame, box).state
    assert (state.box, state.keyframe, state.confidence) == (box, True, 1)
    assert overlap(state.mask, disc(50, 60)) > 0.9
    assert np.array_equal(Tracker(frame, mask=disc(50, 60, 9)).state.mask, disc(50, 60, 9))
    assert [state.mask for state in follow([frame] * 2, box, masks=False)] == [None, None]


def test_a_given_mask_keeps_its_hole():
    rings = [disc(*at, 20) & ~disc(*at, 10) for at in PATH[:10]]
    tracker = Tracker(painted(ground(), rings[0]), mask=rings[0])
    assert min(overlap(tracker.update(painted(ground(), ring)).mask, ring) for ring in rings[1:]) > 0.9


def test_back_projection_shows_the_object_and_not_the_ground_in_its_box():
    tracker = Tracker(painted(ground(), disc(50, 60)), box_around(50, 60), masks=False)
    projection = tracker.back_projection(painted(ground(), disc(150, 30)))
    assert (projection.dtype, projection.shape) == (np.float32, SHAPE)
    assert 0 <= projection.min() <= projection.max() <= 1
    assert np.array_equal(projection > 0.5, disc(150, 30))


@pytest.mark.parametrize(
    "convert",
    [
        lambda frame: frame,
        lambda frame: frame.astype(np.uint16) * 257,
        lambda frame: np.dstack([frame, np.full(SHAPE, 255, np.uint8)]),
        np.asfortranarray,
    ],
)
def test_the_same_pictures_give_the_same_states(convert):
    frames = [painted(ground(), disc(*at)) for at in PATH[:5]]
    assert follow(list(map(convert, frames)), box_around(*PATH[0])) == follow(frames, box_around(*PATH[0]))


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({}, "either a box or a mask"),
        ({"box": (300, 0, 5, 5)}, "outside"),
        ({"mask": np.zeros(SHAPE)}, "empty"),
        ({"box": (0, 0, 5, 5), "method": "magic"}, "Method"),
    ],
)
def test_a_bad_start_is_refused(arguments, cause):
    with pytest.raises(InputError, match=cause):
        Tracker(ground(), **arguments)


@pytest.mark.parametrize("method", [Tracker.update, Tracker.back_projection])
def test_a_frame_of_another_size_is_refused(method):
    with pytest.raises(InputError, match=r"30x20.*200x120"):
        method(Tracker(ground(), (0, 0, 9, 9), masks=False), ground(shape=(20, 30)))
