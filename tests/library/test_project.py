import numpy as np
import pytest

from segtrack import Box, InputError, State
from segtrack.masks import PackedMask


@pytest.mark.parametrize("corners", [((30, 25), (10, 5)), ((10, 25), (30, 5)), ((10, 5), (30, 25))])
def test_a_box_can_be_drawn_in_any_direction(corners):
    assert Box.between(*corners) == (10, 5, 20, 20)


def test_a_box_is_clipped_to_the_frame(blank_project):
    assert blank_project(shape=(48, 64)).add_object(box=(50, 40, 40, 30)).states[0].box == (50, 40, 14, 8)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"box": (40, 0, 5, 5)}, "outside the 37x23 frame"),
        ({"box": (1, 1, 0, 5)}, "at least one pixel"),
        ({"box": (1, np.nan, 5, 5)}, "finite"),
        ({"box": (1, 2, 3)}, "four numbers"),
        ({"box": (1, 1, 5, 5), "frame": 3}, "no frame 3"),
        ({"box": (1, 1, 5, 5), "name": " "}, "needs a name"),
        ({"mask": np.zeros((23, 37))}, "empty"),
        ({"mask": np.ones((37, 23))}, "shape"),
        ({}, "either a box or a mask"),
    ],
)
def test_bad_objects_are_refused_and_change_nothing(blank_project, arguments, message):
    project = blank_project(frames=3)
    with pytest.raises(InputError, match=message):
        project.add_object(**arguments)
    assert project.add_object(box=(1, 1, 5, 5)).id == 1


@pytest.mark.parametrize("seed", range(5))
def test_packing_keeps_every_pixel(seed):
    mask = np.pad(np.random.default_rng(seed).random((11, 9 + seed)) < 0.3, seed)[:, ::-1]
    packed = PackedMask.pack(mask)
    np.testing.assert_array_equal(packed.unpack(), mask)
    assert packed.area == mask.sum()


def test_the_angle_turns_clockwise_on_screen():
    assert State.given((9, 9), mask=np.eye(9)).angle == pytest.approx(45)


def test_tracking_never_replaces_a_keyframe(blank_project):
    project = blank_project(frames=2)
    item = project.add_object(box=(1, 1, 5, 5))
    for frame in 0, 1:
        project.record(frame, {item: State(Box(9, 9, 2, 2))})
    assert [state.box for state in item.states.values()] == [(1, 1, 5, 5), (9, 9, 2, 2)]


def test_a_snapshot_ignores_later_changes_which_listeners_hear(blank_project):
    project, heard = blank_project(frames=2), []
    item = project.add_object("ball", box=(1, 1, 5, 5))
    snapshot = project.snapshot()
    project.subscribe(lambda: heard.append(len(project.objects)))
    project.set_keyframe(item, 1, box=(2, 2, 5, 5))
    project.rename(item, "bat")
    project.remove_object(item)
    assert heard == [1, 1, 0]
    assert [(kept.name, list(kept.states)) for kept in snapshot.objects] == [("ball", [0])]


def test_regions_become_objects(blank_project):
    labels = np.random.default_rng(0).choice([-1, 0, 7, 10**12], (23, 37))
    masks = [item.states[0].mask for item in blank_project().add_regions(labels)]
    np.testing.assert_array_equal(masks, [labels == label for label in (0, 7, 10**12)])
