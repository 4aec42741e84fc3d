import gc
import tracemalloc

import cv2
import numpy as np
import pytest
from PIL import Image

from moving_shapes import BLUE, SHAPE, disc, ground, overlap, painted, square
from segtrack.boxes import Box
from segtrack.project import Project
from segtrack.tracking import Tracker, track


def line(start, end, width):
    return cv2.line(np.zeros(SHAPE, np.uint8), start, end, 1, width) > 0


def worst_overlap(truths, frames=None):
    frames = frames or [painted(ground(), truth) for truth in truths]
    tracker = Tracker(frames[0], mask=truths[0])
    return min(overlap(tracker.update(frame).mask, truth) for frame, truth in zip(frames[1:], truths[1:], strict=True))


def test_a_thin_object_does_not_wear_away():
    assert worst_overlap([line((20 + 2 * step, 30), (60 + 2 * step, 90), 2) for step in range(50)]) > 0.8


def test_the_box_keeps_to_the_bounds_of_a_turning_object():
    reaches = [np.rint(30 * np.array([np.cos(turn), np.sin(turn)])).astype(int) for turn in np.linspace(0, 2, 25)]
    truths = [line((100 - x, 60 - y), (100 + x, 60 + y), 14) for x, y in reaches]
    tracker = Tracker(painted(ground(), truths[0]), mask=truths[0])
    for truth in truths[1:]:
        assert tracker.update(painted(ground(), truth)).box.iou(Box(*cv2.boundingRect(truth.view(np.uint8)))) > 0.9


def test_a_small_object_does_not_wear_away():
    assert worst_overlap([square(20 + 2 * step, 40 + step, 2) for step in range(50)]) >= 0.75  # All but its corners.


def test_a_limb_that_grows_out_of_the_box_is_followed():
    assert worst_overlap([disc(60, 60, 20) | line((60, 60), (70 + 2 * step, 60), 9) for step in range(30)]) > 0.9


def test_motion_outlines_an_object_with_the_texture_of_its_ground():
    noise = np.random.default_rng(0).integers(256, size=(2, 30, 50, 3), dtype=np.uint8)
    scene, skin = (cv2.resize(each, SHAPE[::-1]) for each in noise)
    truths = [disc(50 + 3 * step, 60, 25) for step in range(20)]
    frames = [np.where(truth[..., None], np.roll(skin, 3 * step, 1), scene) for step, truth in enumerate(truths)]
    assert worst_overlap(truths, frames) > 0.75


def test_a_tracker_does_not_grow():
    frames = [painted(ground(), disc(50 + step, 60)) for step in (0, 2, 4, 2)]
    tracker = Tracker(frames[0], mask=disc(50, 60))

    def held_after(rounds):
        for frame in frames * rounds:
            tracker.update(frame)
        gc.collect()
        return tracemalloc.get_traced_memory()[0]

    tracemalloc.start()
    try:
        early, late = held_after(15), held_after(25)
    finally:
        tracemalloc.stop()
    assert late - early < 100_000


def left_at(index):
    return disc(70 + 3 * index, 54)


def right_at(index):
    return disc(130 - 3 * index, 66)


@pytest.mark.parametrize("plan", ["together", "in turn", "both ways"])
def test_no_pixel_belongs_to_two_look_alikes_that_cross(tmp_path, plan):
    for index in range(20):
        Image.fromarray(painted(ground(), left_at(index) | right_at(index), BLUE)).save(tmp_path / f"{index}.png")
    project, start = Project(tmp_path), 19 if plan == "both ways" else 0
    items = [project.add_object(mask=left_at(0)), project.add_object(frame=start, mask=right_at(start))]
    for chosen in [items[:1], items[1:]] if plan == "in turn" else [items]:
        track(project, chosen, direction="both" if start else "forward")
    for index in range(20):
        owners = sum(state.mask.astype(int) for _, state in project.visible(index))
        assert owners.max() == 1
        assert overlap(owners > 0, left_at(index) | right_at(index)) > 0.6


def test_an_object_inside_a_given_mask_gives_way_to_it(tmp_path):
    Image.fromarray(painted(ground(), disc(50, 60))).save(tmp_path / "0.png")
    project = Project(tmp_path)
    boxed, given = project.add_object(box=(38, 48, 24, 24)), project.add_object(mask=square(50, 60, 20))
    track(project)
    assert (boxed.states[0].box, boxed.states[0].mask) == ((38, 48, 24, 24), None)
    assert np.array_equal(given.states[0].mask, square(50, 60, 20))


def test_frames_may_gain_and_lose_an_alpha_channel():
    truths = [disc(50 + 2 * step, 60) for step in range(4)]
    frames = [painted(ground(), truth) for truth in truths]
    frames[1::2] = [cv2.cvtColor(frame, cv2.COLOR_RGB2RGBA) for frame in frames[1::2]]
    assert worst_overlap(truths, frames) > 0.9


def test_scenery_of_the_objects_look_is_left_behind():
    noise = np.random.default_rng(0).integers(-50, 50, size=(2, 40, 66, 1))
    scene, skin = (cv2.resize(np.clip(each + BLUE, 0, 255).astype(np.uint8), SHAPE[::-1]) for each in noise)
    scene = np.where(square(110, 88, 22)[..., None], scene, ground())
    truths = [disc(30 + 4 * step, 55, 18) for step in range(36)]
    frames = [np.where(truth[..., None], np.roll(skin, 4 * step, 1), scene) for step, truth in enumerate(truths)]
    assert worst_overlap(truths, frames) > 0.8


def test_an_object_at_rest_keeps_its_outline():
    truth = disc(60, 60, 20) | line((60, 60), (110, 40), 4)
    assert worst_overlap([truth] * 120, [painted(ground(seed=step), truth) for step in range(120)]) > 0.95


def test_a_speck_of_the_objects_color_that_flies_beside_it_is_left_out():
    truths = [disc(40 + 3 * step, 60, 20) for step in range(20)]
    specks = [disc(40 + 3 * step, 60 + max(60 - 4 * step, 30), 4) for step in range(20)]
    frames = [painted(ground(), truth | speck) for truth, speck in zip(truths, specks, strict=True)]
    assert worst_overlap(truths, frames) > 0.98
