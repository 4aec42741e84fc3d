"""Following objects through video. docs/tracking.md explains the method."""

from segtrack.tracking.runs import TrackedFrame, TrackingRun, track
from segtrack.tracking.tracker import Tracker

__all__ = ["TrackedFrame", "Tracker", "TrackingRun", "track"]
