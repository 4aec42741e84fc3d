import contextlib
import copy

import numpy as np
import pytest

from segtrack import Box, Calibration, InputError, State


def content(project):
    return copy.deepcopy([vars(item) for item in project.objects]), project.last_id, project.calibration


def act(project, random):
    frame, mask = int(random.integers(3)), random.random((23, 37)) < 0.1
    project.objects or project.add_object(box=(1, 1, 4, 4))
    item, other = random.choice(project.objects, 2)
    actions = [
        lambda: project.add_object(None, frame, mask=mask),
        lambda: project.add_object(None, frame, box=(*random.random(2) * 9, 5, 5)),
        lambda: project.add_regions(mask.astype(int), frame),
        lambda: project.set_keyframe(item, frame, mask=mask),
        lambda: project.mark_absent(item, frame),
        lambda: project.clear_frames(item, [frame]),
        lambda: project.record(frame, {item: State(Box(frame, 2, 3, 4))}, run=frame),
        lambda: project.rename(item, str(random.random())),
        lambda: project.set_category(item, str(frame)),
        lambda: project.set_color(item, random.integers(256, size=3)),
        lambda: project.set_hidden(item, frame == 0),
        lambda: project.set_locked(item, frame == 0),
        lambda: project.calibrate(Calibration(origin=(frame, 0))),
        lambda: project.remove_object(item),
        lambda: project.merge_objects([item, other]),
        project.history.undo,
        project.history.redo,
    ]
    with contextlib.suppress(InputError):
        random.choice(actions)()


@pytest.mark.parametrize("seed", range(3))
def test_random_edits_are_undone_and_redone(blank_project, seed):
    project, random = blank_project(frames=3), np.random.default_rng(seed)
    project.add_object("first", box=(3, 3, 9, 9))
    history, start = project.keep_history(), content(project)
    seen = {history.position: start}
    for _ in range(300):
        act(project, random)
        assert seen.setdefault(history.position, content(project)) == content(project)
    while history.redo_title:
        history.redo()
    end = content(project)
    while history.undo_title:
        history.undo()
    assert content(project) == start != end
    while history.redo_title:
        history.redo()
    assert content(project) == end


def test_a_run_is_one_step(blank_project):
    project = blank_project(frames=3)
    item, history = project.add_object(box=(1, 1, 4, 4)), project.keep_history()
    for frame in 1, 2:
        project.record(frame, {item: State(Box(2, 2, 4, 4))}, run="first")
    history.undo()
    assert (list(item.states), history.undo_title, history.redo_title) == ([0], None, "Track")


def test_a_step_that_fails_changes_nothing(blank_project):
    project = blank_project()
    history = project.keep_history()

    def add_two():
        with history.step("Add two"):
            project.add_object(box=(1, 1, 4, 4))
            project.add_object(box=(99, 1, 4, 4))

    with pytest.raises(InputError):
        add_two()
    assert (project.objects, history.undo_title) == ([], None)


def test_a_locked_object_stays(blank_project):
    project = blank_project(frames=2)
    item = project.add_object(box=(1, 1, 4, 4))
    project.set_locked(item, True)
    project.record(1, {item: State(Box(2, 2, 4, 4))})
    with pytest.raises(InputError, match="is locked"):
        project.remove_object(item)
    assert list(item.states) == [0]


def test_merging_covers_masks_and_boxes(blank_project):
    project, mask = blank_project(frames=2), np.eye(23, 37, dtype=bool)
    first, second = project.add_object(mask=mask), project.add_object(box=(30, 1, 4, 4))
    project.set_keyframe(second, 1, box=(5, 5, 2, 2))
    assert project.objects[:1] == [project.merge_objects([first, second])] == project.objects
    mask[1:5, 30:34] = True
    np.testing.assert_array_equal(first.states[0].mask, mask)
    assert first.states[1].box == (5, 5, 2, 2)
