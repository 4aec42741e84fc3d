"""Tracking in a camera's pictures as they arrive."""

from segtrack.live.cameras import Camera, play_clip, read_camera
from segtrack.live.tracking import LiveFrame, LiveTracking

__all__ = ["Camera", "LiveFrame", "LiveTracking", "play_clip", "read_camera"]
