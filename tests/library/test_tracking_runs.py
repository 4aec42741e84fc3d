import math

import numpy as np
import pytest
from PIL import Image

from moving_shapes import BLUE, box_around, disc, ground, overlap, painted
from segtrack.errors import Cancelled, InputError
from segtrack.project import Project
from segtrack.tracking import Tracker, TrackingRun, track

COUNT, HIDDEN = 12, (7, 8)


def red_at(index):
    return 30 + 5 * index, 30


def blue_at(index):
    return 170 - 5 * index, 90


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("frames")
    for index in range(COUNT):
        frame = painted(ground(), disc(*red_at(index)))
        frame = frame if index in HIDDEN else painted(frame, disc(*blue_at(index)), BLUE)
        Image.fromarray(frame).save(folder / f"{index}.png")
    return folder


@pytest.fixture
def project(folder):
    return Project(folder)


def add(project, place, frame):
    return project.add_object(frame=frame, box=box_around(*place(frame)))


def follows(item, place):
    return all(math.dist(state.box.center, place(index)) <= 2 for index, state in item.states.items() if state.box)


def test_objects_are_tracked_together_from_their_own_keyframes(project):
    red, blue = add(project, red_at, 0), add(project, blue_at, 3)
    track(project)
    assert sorted(red.states) == list(range(COUNT))
    assert [index for index, state in blue.states.items() if state.box] == [3, 4, 5, 6, 9, 10, 11]
    assert follows(red, red_at)
    assert follows(blue, blue_at)
    alone = Tracker(project.video[0], red.states[0].box)
    assert [alone.update(project.video[index]) for index in range(1, COUNT)] == list(red.states.values())[1:]


@pytest.mark.parametrize(
    ("frames", "direction", "visited"),
    [
        (None, "forward", range(4, COUNT)),
        (None, "backward", range(4, -1, -1)),
        (range(2, 7), "both", [4, 5, 6, 4, 3, 2]),
        (range(4, 7), "both", [4, 5, 6]),
        (range(6, 1, -1), "backward", [4, 3, 2]),
    ],
)
def test_ranges_and_directions(project, frames, direction, visited):
    red = add(project, red_at, 4)
    run = list(TrackingRun(project, None, frames, direction, masks=False))
    assert [tracked.index for tracked in run] == list(visited)
    assert [tracked.share for tracked in run] == [(done + 1) / len(run) for done in range(len(run))]
    assert all(math.dist(tracked.states[red].box.center, red_at(tracked.index)) <= 2 for tracked in run)
    assert list(red.states) == [4]


def test_a_keyframe_keeps_its_box_and_gains_a_mask(project):
    red = add(project, red_at, 0)
    track(project, frames=range(2))
    assert (red.states[0].box, red.states[0].keyframe, red.states[1].keyframe) == (box_around(30, 30), True, False)
    assert overlap(red.states[0].mask, disc(30, 30)) > 0.9


def test_tracking_starts_afresh_at_a_later_keyframe(project):
    item = add(project, red_at, 0)
    project.set_keyframe(item, 9, mask=disc(*blue_at(9)))
    given = item.states[9]
    track(project)
    assert item.states[9] == given
    assert follows(item, lambda index: red_at(index) if index < 9 else blue_at(index))


def test_stopping_keeps_what_was_tracked_and_can_carry_on(project):
    def stop(share):
        if share >= 0.5:
            raise Cancelled

    red, blue = add(project, red_at, 0), add(project, blue_at, 0)
    with pytest.raises(Cancelled):
        track(project, [red], progress=stop)
    assert list(red.states) == list(range(6))
    track(project, frames=range(5, COUNT))
    assert [index for index, state in red.states.items() if state.keyframe] == [0]
    assert (list(red.states), list(blue.states)) == (list(range(COUNT)), [0])
    assert follows(red, red_at)


def test_a_run_that_stopped_while_the_object_was_lost_can_carry_on(project):
    blue = add(project, blue_at, 0)
    track(project, frames=range(HIDDEN[0] + 1))
    before = dict(blue.states)
    track(project, frames=range(HIDDEN[0], COUNT))
    assert [index for index, state in blue.states.items() if not state.box] == list(HIDDEN)
    assert sorted(blue.states) == list(range(COUNT))
    assert follows(blue, blue_at)
    assert all(blue.states[index] == before[index] for index in range(HIDDEN[0]))


def shown(item):
    return [index for index, state in sorted(item.states.items()) if state.box]


def test_an_object_marked_absent_stays_so_until_its_next_keyframe(project):
    red = add(project, red_at, 0)
    track(project, masks=False)
    project.mark_absent(red, 3)
    project.set_keyframe(red, 9, box=box_around(*red_at(9)))
    track(project, frames=range(6))
    track(project, frames=range(5, COUNT))
    assert shown(red) == [0, 1, 2, 9, 10, 11]
    assert [index for index, state in red.states.items() if state.keyframe] == [0, 3, 9]


def test_marks_of_absence_end_a_run_both_ways(project):
    red = add(project, red_at, 5)
    project.mark_absent(red, 2), project.mark_absent(red, 8)
    track(project, direction="both", masks=False)
    assert (shown(red), len(red.states)) == ([3, 4, 5, 6, 7], COUNT)
    with pytest.raises(InputError, match="no frame 99"):
        project.mark_absent(red, 99)


def test_a_run_ignores_later_changes_to_the_project(project):
    red = add(project, red_at, 0)
    run = TrackingRun(project, frames=range(4), masks=False)
    project.set_keyframe(red, 2, box=(100, 100, 9, 9))
    project.remove_object(red)
    assert math.dist(list(run)[-1].states[red].box.center, red_at(3)) <= 2


def test_a_run_hands_over_each_frame(project):
    add(project, red_at, 0)
    *_, tracked = TrackingRun(project, frames=range(3), masks=False)
    assert np.array_equal(tracked.image, project.video[2])


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"objects": []}, "nothing to track"),
        ({"objects": ["ball"]}, "not one of this project's objects"),
        ({"frames": range(5, 9)}, "nothing to track"),
        ({"frames": range(99)}, "has frames 0 to 11"),
        ({"frames": range(0)}, "consecutive"),
        ({"frames": range(0, 9, 2)}, "consecutive"),
        ({"direction": "up"}, "forward, backward, both"),
        ({"speed": 2}, "no setting called speed"),
    ],
)
def test_bad_requests_are_refused(project, arguments, cause):
    add(project, red_at, 0)
    with pytest.raises(InputError, match=cause):
        TrackingRun(project, **arguments)
