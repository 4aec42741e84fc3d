import numpy as np
import pytest

import segtrack
from segtrack.boxes import Box
from segtrack.calibration import Calibration
from segtrack.charts import thinned
from segtrack.motion_pictures import motion_charts, multiple_exposure
from segtrack.states import State
from segtrack.trajectories import trajectory

TIMES = np.array([0, 0.033, 0.066, 0.166, 0.2, 0.3, 0.4, 0.5])


def falling(frames):
    """At 9.8 m/s², with 100 pixels to a metre."""
    return {frame: State(Box(10, 490 * TIMES[frame] ** 2, 4, 4)) for frame in frames}


def test_a_fall_at_uneven_times_has_its_true_speed():
    path = trajectory(falling(range(8)), TIMES, Calibration(((0, 0), (200, 0)), 2, origin=(12, 2)))
    assert path.positions[-1] == pytest.approx((0, -1.225))
    assert path.velocities[1:-1, 1] == pytest.approx(-9.8 * TIMES[1:-1])


def test_nothing_spans_a_gap():
    path = trajectory(falling([0, 1, 2, 4, 6, 7]) | {3: State(None)}, TIMES, Calibration())
    assert np.isnan(path.speeds).tolist() == [False, False, False, True, False, False]
    assert [len(line) for line in path.trail(100)] == [3, 1, 2]
    assert path.within(range(2, 7)).frames.tolist() == [2, 4, 6]
    charts = motion_charts([(path, "#ff0000")], Calibration())
    assert [[len(piece) for piece in chart.curves[0].pieces] for chart in charts] == [[3, 1, 2], [3, 2], []]


def test_thinning_keeps_the_peaks_and_the_ends():
    points = np.column_stack([np.arange(10_001), np.sin(np.arange(10_001) / 50)])
    points[[1234, 9999], 1] = 5, -5
    few = thinned(points, 33)
    assert len(few) < 620
    assert {0, 1234, 9999, 10_000} <= set(few[:, 0])


def test_a_multiple_exposure_shows_each_frame_inside_its_box():
    with segtrack.open_video("videos/basketball.mp4") as video:
        states = {3: State(Box(0, 0, 50, 50)), 9: State(Box(100, 100, 50, 50))}
        picture = multiple_exposure(video, [states], range(100), lambda _: None)
        assert np.array_equal(picture[100:150, 100:150], video[9][100:150, 100:150])
        assert picture[200:].mean() < video[3][200:].mean() / 2
