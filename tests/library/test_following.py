"""What the default method does that colour alone cannot, in grey scenes where only the pattern tells things apart."""

import math

import cv2
import numpy as np
import pytest

from moving_shapes import box_around, disc, ground, painted
from segtrack.boxes import Box
from segtrack.tracking import Tracker
from segtrack.tracking.appearance import Appearance
from segtrack.tracking.backdrop import MOST_DOUBT, Backdrop
from segtrack.tracking.search import spiral

SHAPE = 200, 320


def texture(seed, shape=(32, 32)):
    coarse = np.random.default_rng(seed).integers(256, size=(shape[0] // 4, shape[1] // 4), dtype=np.uint8)
    return cv2.resize(coarse, shape[::-1], interpolation=cv2.INTER_CUBIC)


CLUTTER, THING = texture(0, SHAPE), texture(1)


def scene(*places, thing=THING, background=CLUTTER):
    frame, (height, width) = background.copy(), thing.shape
    for x, y in filter(None, places):
        frame[y - height // 2 :, x - width // 2 :][:height, :width] = thing
    return frame


def follow(frames, start):
    tracker = Tracker(frames[0], box_around(*start, 16), masks=False)
    return [tracker.state, *map(tracker.update, frames[1:])]


def on_path(states, path):
    return [
        state.box is None if at is None else bool(state.box and math.dist(state.box.center, at) <= 2)
        for state, at in zip(states, path, strict=True)
    ]


WALK = [(40 + 3 * step, 100 + round(20 * math.sin(step / 5))) for step in range(40)]


def test_an_object_is_followed_over_a_background_of_its_own_colors():
    states = follow(list(map(scene, WALK)), WALK[0])
    assert all(on_path(states, WALK))
    assert all(0.8 < state.confidence <= 1 for state in states)


def test_a_sudden_change_of_light_is_survived():
    frames = [scene(at) if step < 20 else scene(at) // 3 for step, at in enumerate(WALK)]
    assert all(on_path(follow(frames, WALK[0]), WALK))


def test_a_jump_beyond_the_window_is_caught_in_the_same_frame():
    path = [(100, 100), (102, 100), (104, 100), (165, 100), (167, 100)]
    assert all(on_path(follow(list(map(scene, path)), path[0]), path))


@pytest.mark.parametrize("absence", [5, 120])
def test_an_absent_object_is_lost_and_found_anywhere(absence):
    path = [*WALK[:10], *[None] * absence, *[(290, 30)] * 10]
    states = follow(list(map(scene, path)), path[0])
    assert all(on_path(states, path)[: 10 + absence])
    assert all(on_path(states, path)[-3:])
    assert max(state.confidence for state in states[10 : 10 + absence]) < 0.5


def test_confidence_falls_while_the_object_is_partly_covered():
    clear = scene((100, 100))
    covered = clear.copy()
    covered[84:116, 84:100] = texture(2)[:, :16]
    states = follow([*[clear] * 10, covered, clear], (100, 100))
    assert states[10].box
    assert states[10].confidence < min(states[9].confidence, states[11].confidence) - 0.1


@pytest.mark.parametrize("twin_speed", [0, 2])
def test_a_twin_that_was_in_view_is_never_taken_for_the_object(twin_speed):
    path = [*[(50, 60)] * 15, *[None] * 30, *[(60, 150)] * 10]
    frames = [
        painted(painted(ground(shape=SHAPE), disc(280 - twin_speed * step, 60, 16, SHAPE)), disc(*at, 16, SHAPE))
        for step, at in enumerate(at or (-99, -99) for at in path)
    ]
    right = on_path(follow(frames, path[0]), path)
    assert all(right[:45] + right[-3:])


def test_a_stranger_that_was_taken_up_gives_way_to_the_object():
    stranger = THING.copy()
    stranger[:, :5] = texture(2)[:, :5]
    with_stranger = scene((200, 60), thing=stranger)
    frames = [scene((60, 100))] * 10 + [CLUTTER] * 3 + [with_stranger] * 12
    states = follow(frames + [scene((80, 160), background=with_stranger)] * 12, (60, 100))
    assert on_path([states[24], states[-1]], [(200, 60), (80, 160)]) == [True, True]


def test_a_box_that_has_drifted_returns_to_the_object():
    fading = [cv2.addWeighted(THING, 1 - share, texture(2), share, 0) for share in np.linspace(0, 1, 90)]
    frames = [scene((60 + step, 100), thing=thing) for step, thing in enumerate(fading)]
    states = follow(frames + [scene((80, 40), background=frames[-1])] * 50, (60, 100))
    assert math.dist(states[89].box.center, (149, 100)) < 8
    assert on_path(states[-1:], [(80, 40)]) == [True]


@pytest.mark.parametrize("last", [(56, 56), (20, 20), (48, 24)])
def test_the_box_follows_size_and_shape(last):
    sizes = 2 * np.rint(np.geomspace((32, 32), last, 60) / 2).astype(int)
    frames = [scene((60 + 2 * step, 100), thing=cv2.resize(THING, size)) for step, size in enumerate(sizes)]
    assert np.allclose(follow(frames, (60, 100))[-1].box[2:], last, rtol=0.15)


def test_the_work_in_a_frame_stays_bounded_through_a_long_absence(monkeypatch):
    empty = ground(shape=(1080, 1920))
    tracker = Tracker(painted(empty, disc(50, 50, 8, empty.shape)), box_around(50, 50, 8), masks=False)
    looks, look = [], Appearance.look
    monkeypatch.setattr(Appearance, "look", lambda *arguments: looks.append(1) or look(*arguments))
    for _ in range(60):
        looks.clear()
        assert tracker.update(empty).box is None
        assert 1 <= len(looks) <= 15


@pytest.mark.parametrize("center", [(5, 5), (160, 100), (330, 190)])
def test_a_spiral_covers_the_frame_once(center):
    box = Box(*box_around(*center))
    centers = np.array([center, *(place.center for place in spiral(box, (30, 50), SHAPE))])
    assert len(np.unique(centers, axis=0)) == len(centers)
    pixels = np.mgrid[:320:3, :200:3].reshape(2, -1).T
    assert (abs(pixels[:, None] - centers) <= (15, 25)).all(axis=2).any(axis=1).all()


def test_no_one_in_a_crowd_of_likenesses_is_taken_for_the_object():
    likeness = cv2.addWeighted(THING, 0.6, texture(2), 0.4, 0)
    crowd = scene(*((x, y) for x in range(40, 300, 40) for y in (45, 160)), thing=likeness)
    path = [*WALK[:15], *[None] * 20, *WALK[35:]]
    assert all(on_path(follow([scene(at, background=crowd) for at in path], path[0]), path))


def test_the_backdrop_doubts_a_place_as_far_as_it_already_looked_like_the_object():
    box, twin, empty = (Box(*box_around(*at, 16)) for at in [(60, 100), (160, 50), (160, 150)])
    frame = cv2.cvtColor(scene((60, 100), (160, 50)), cv2.COLOR_GRAY2RGB)
    appearance, backdrop = Appearance(frame, box), Backdrop(frame, box)
    frame[:] = 0  # A caller may decode the next frame into the same array.
    at_object, at_clutter, at_twin = (backdrop.doubt(appearance, place) for place in (box, empty, twin))
    assert at_object < at_clutter < at_twin == MOST_DOUBT
