import cv2
import numpy as np
import pytest
from PIL import Image

import segtrack
from moving_shapes import BLUE, RED, disc, ground, overlap, painted, square
from segtrack import MotionDetector
from segtrack.samples import sample_paths

SAMPLES = {path.stem: path for path in sample_paths()}
PATTERN = cv2.resize(np.random.default_rng(0).integers(90, 170, (30, 50, 3), np.uint8), (200, 120))


def clip(tmp_path, frames):
    for index, frame in enumerate(frames):
        Image.fromarray(frame).save(tmp_path / f"{index}.png", compress_level=0)
    return segtrack.Project(tmp_path)


def after(background, frame, **settings):
    detector = MotionDetector(**settings)
    assert detector.update(background).boxes == []
    return detector.update(frame)


@pytest.mark.parametrize("shape", [(60, 80), (481, 853), (1081, 1921)])
def test_an_object_is_outlined_in_the_second_frame_at_any_size(shape):
    truth = disc(shape[1] - shape[0] / 8, shape[0] / 2, shape[0] / 6, shape)
    motion = after(ground(shape=shape), painted(ground(shape=shape, seed=1), truth))
    assert overlap(motion.mask, truth) > 0.95
    np.testing.assert_allclose(motion.boxes, [cv2.boundingRect(truth.view(np.uint8))], atol=3)


def test_a_tiny_frame_works_and_another_size_is_refused():
    detector = MotionDetector()
    assert [detector.update(np.full((1, 1), grey, np.uint8)).boxes for grey in (0, 255)] == [[], []]
    with pytest.raises(segtrack.InputError, match="first was 1x1"):
        detector.update(ground())


@pytest.mark.parametrize("background", [PATTERN, ground((150, 150, 150))])
def test_a_shadow_is_not_part_of_its_object(background):
    body, shadow = disc(60, 50, 16), square(84, 64, 18)
    frame = painted(np.where(shadow[..., None], background * 0.6, background).astype(np.uint8), body)
    assert overlap(after(background, frame).mask, body) > 0.85
    assert overlap(after(background, frame, ignore_shadows=False).mask, body | shadow) > 0.9


@pytest.mark.parametrize("background", [PATTERN, np.full_like(PATTERN, 150)])
def test_a_grey_object_is_not_a_shadow(background):
    truth = square(60, 60, 15)
    assert overlap(after(background, painted(background, truth, (90, 90, 90))).mask, truth) > 0.85


PAVING = PATTERN[..., :1].repeat(3, axis=2)
TURF, TRACK = ground((85, 135, 55)), ground((185, 90, 70))


def in_shade(background, shadow):
    return np.where(shadow[..., None], background * (0.25, 0.29, 0.37), background).astype(np.uint8)


@pytest.mark.parametrize("background", [TURF, TRACK, PAVING])
@pytest.mark.parametrize("color", [(230, 230, 230), (18, 18, 18), (20, 25, 70)])
def test_a_shadow_in_full_sun_is_not_part_of_even_a_dark_object(background, color):
    body, shadow = disc(60, 50, 16), square(84, 64, 18)
    assert overlap(after(background, painted(in_shade(background, shadow), body, color)).mask, body) > 0.85


def test_a_dark_patch_in_the_hue_of_the_ground_is_a_shadow_only_where_others_are_cast():
    patch, body = disc(160, 60), disc(60, 50, 16)
    assert overlap(after(TURF, in_shade(TURF, patch)).mask, patch) > 0.9
    assert overlap(after(TURF, painted(in_shade(TURF, patch | square(84, 64, 18)), body)).mask, body) > 0.85


def test_a_change_of_exposure_is_not_motion():
    truth = disc(60, 60)
    assert overlap(after(PATTERN, painted((PATTERN * 1.4).astype(np.uint8), truth)).mask, truth) > 0.9


def test_the_place_that_an_object_has_left_is_soon_forgotten():
    detector = MotionDetector()
    masks = [detector.update(painted(ground(seed=step), disc(20 + 8 * step, 60))).mask for step in range(8)]
    assert overlap(masks[-1], disc(76, 60)) > 0.9


def test_settings_drop_faint_and_small_objects():
    frame = painted(painted(ground(), disc(40, 60, 20), (75, 150, 90)), disc(140, 60, 6))
    assert len(after(ground(), frame, sensitivity=0.9).boxes) == 2
    assert [box.w for box in after(ground(), frame, sensitivity=0).boxes] == [12]
    assert [box.w for box in after(ground(), frame, sensitivity=0.9, min_area=200).boxes] == [40]


def test_moving_objects_are_found_in_the_first_frame():
    shares = []
    with segtrack.open_video(SAMPLES["basketball"]) as video:
        motion = segtrack.find_moving_objects(video, 0, progress=shares.append)
        with pytest.raises(segtrack.InputError, match="no frame 100"):
            segtrack.find_moving_objects(video, 100)
    assert len(motion.objects) == 1
    assert overlap(motion.mask, np.array(Image.open(SAMPLES["basketball"].parent / "masks/basketball.png")) == 1) > 0.85
    assert shares[-1] == 1


def crossing(step):
    """Red goes right. Blue enters later, goes left, and passes in front of it."""
    return disc(20 + 4 * step, 55), disc(250 - 5 * step, 65)


def crossing_clip(tmp_path):
    pairs = enumerate(map(crossing, range(40)))
    return clip(tmp_path, (painted(painted(ground(seed=step), red, RED), blue, BLUE) for step, (red, blue) in pairs))


def test_objects_are_picked_up_when_they_enter_and_keep_their_ids_through_a_crossing(tmp_path):
    red, blue = segtrack.track_moving_objects(crossing_clip(tmp_path))
    assert (min(red.states), min(blue.states)) == (0, pytest.approx(9, abs=1))
    for step in 15, 39:
        assert overlap(red.states[step].mask, crossing(step)[0]) > 0.9
        assert overlap(blue.states[step].mask, crossing(step)[1]) > 0.9
    assert not (red.states[25].mask & blue.states[25].mask).any()


def test_a_given_object_is_not_added_again(tmp_path):
    project = crossing_clip(tmp_path)
    project.add_object(mask=crossing(0)[0])
    segtrack.track(project)
    [blue] = segtrack.track_moving_objects(project, masks=False)
    assert blue.states[39].box.center == pytest.approx((55, 65), abs=2)
    assert blue.states[39].mask is None


@pytest.mark.parametrize("given", [lambda step: crossing(step)[0], lambda step: square(100, 88, 14)])
def test_detected_masks_leave_a_given_object_its_pixels(tmp_path, given):
    project = crossing_clip(tmp_path)
    item = project.add_object(mask=given(0))
    for step in range(40):
        project.set_keyframe(item, step, mask=given(step))
    blue = segtrack.track_moving_objects(project)[-1]
    for step in range(15, 40):
        assert not (blue.states[step].mask & given(step)).any()
        assert overlap(blue.states[step].mask, crossing(step)[1] & ~given(step)) > 0.7


def test_an_object_keeps_its_id_behind_a_post_and_a_blinking_light_gets_none(tmp_path):
    post, light = square(100, 60, 25), disc(30, 15, 6)
    frames = (
        painted(painted(painted(ground(seed=step), disc(20 + 4 * step, 60)), post, BLUE), light & (step % 20 < 7))
        for step in range(40)
    )
    [ball] = segtrack.track_moving_objects(clip(tmp_path, frames))
    assert ball.states[20].box is None
    assert overlap(ball.states[39].mask, disc(176, 60)) > 0.9


def test_fish_are_tracked_and_swaying_plants_are_not():
    project = segtrack.Project(SAMPLES["aquarium"])
    fish = segtrack.track_moving_objects(project)
    with Image.open(SAMPLES["aquarium"].parent / "masks/aquarium.png") as animation:
        animation.seek(100)
        truth = np.array(animation)
    assert sorted(np.bincount(truth[item.states[100].mask]).argmax() for item in fish) == [1, 2, 3]


def test_what_lies_still_fades_unless_it_is_held():
    frame = painted(painted(ground(), disc(40, 60)), disc(140, 60))
    detector = MotionDetector()
    detector.update(ground())
    counts = [len(detector.update(frame, hold=[segtrack.Box(28, 48, 24, 24)]).objects) for _ in range(510)]
    assert (counts[490], counts[-1]) == (2, 1)
