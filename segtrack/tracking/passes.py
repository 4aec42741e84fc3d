"""Which frames a run goes through, and where each object starts."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from segtrack.project import ProjectObject
from segtrack.states import State

Direction = Literal["forward", "backward", "both"]
type States = dict[int, State]

# An object is often half hidden just before it is lost, so its look is taken from the best of its last few states.
_LAST_STATES = 10


@dataclass(frozen=True)
class Pass:
    frames: range
    starts: dict[ProjectObject, States]
    """For each object, the states from which it is followed afresh. One with no box marks it absent."""
    last_seen: dict[ProjectObject, tuple[int, State]]
    """For each object that is lost in the first frame, an earlier frame that shows what to look for, and its state."""


def plan_passes(known: Mapping[ProjectObject, States], frames: range, direction: Direction) -> list[Pass]:
    """The passes over a rising range of `frames`. There are none if no object can start in it."""
    if direction != "both":
        return _passes_over(frames if direction == "forward" else frames[::-1], known)
    later, earlier = {}, {}
    for item, states in known.items():
        keyframes = _keyframes(states, frames)
        first = min((index for index, state in keyframes.items() if state.box), default=None)
        # A state that was tracked earlier must not take the place of a keyframe, or nothing would go backward.
        later[item] = (
            states if first is None else {index: state for index, state in keyframes.items() if index >= first}
        )
        if first is not None and first > frames[0]:
            earlier[item] = {index: state for index, state in keyframes.items() if index <= first}
    return _passes_over(frames, later) + _passes_over(frames[::-1], earlier)


def _passes_over(frames: range, known: Mapping[ProjectObject, States]) -> list[Pass]:
    """One pass, less the frames before any object starts, or none."""
    starts = {item: _keyframes(states, frames) for item, states in known.items()}
    last_seen = {}
    for item, states in known.items():
        state = states.get(frames[0])
        if state and (state.box or _marked_absent(states, frames)):
            starts[item][frames[0]] = state
        elif state and (seen := _last_seen(states, frames)):
            last_seen[item] = seen
    skipped = 0 if last_seen else min((frames.index(at) for each in starts.values() for at in each), default=None)
    return [] if skipped is None else [Pass(frames[skipped:], starts, last_seen)]


def _keyframes(states: States, frames: range) -> States:
    return {index: state for index, state in states.items() if state.keyframe and index in frames}


def _marked_absent(states: States, frames: range) -> bool:
    """Whether the last keyframe up to the first of `frames`, in their direction, has no box."""
    passed = [index for index, state in states.items() if state.keyframe and (frames[0] - index) * frames.step >= 0]
    return bool(passed) and not states[min(passed, key=lambda index: abs(frames[0] - index))].box


def _last_seen(states: States, frames: range) -> tuple[int, State] | None:
    before = [index for index, state in states.items() if state.box and (frames[0] - index) * frames.step > 0]
    latest = sorted(before, key=lambda index: abs(frames[0] - index))[:_LAST_STATES]
    return max(((index, states[index]) for index in latest), key=lambda pair: pair[1].confidence, default=None)
