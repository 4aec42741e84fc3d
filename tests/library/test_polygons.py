import numpy as np
import pytest

from moving_shapes import disc, square
from segtrack.exporters.polygons import is_hole, nearly_straight_sides, rings
from segtrack.states import State


def rings_of(mask):
    return rings(State.given(mask.shape, None, mask))


def test_a_hole_is_told_from_an_outer_border():
    assert [is_hole(ring) for ring in rings_of(disc(60, 60, 30) & ~disc(60, 60, 10))] == [False, True]


def test_a_square_has_four_sides():
    (ring,) = rings_of(square(60, 60, 10))
    assert {tuple(side[0]) for side in nearly_straight_sides(ring, 1.5)} == {(50, 50), (70, 50), (70, 70), (50, 70)}


@pytest.mark.parametrize("slack", [1.5, 4])
def test_sides_keep_every_vertex_within_the_slack_of_their_chords(slack):
    (ring,) = rings_of(disc(60, 60, 30) | disc(95, 50, 20))
    sides = nearly_straight_sides(ring, slack)
    assert sorted(np.concatenate(sides).tolist()) == sorted(ring.tolist())
    assert len(sides) < len(ring) / 4
    for side, following in zip(sides, sides[1:] + sides[:1], strict=True):
        (across, down), offsets = following[0] - side[0], side - side[0]
        assert np.abs(offsets @ (down, -across)).max() <= slack * np.hypot(across, down)
