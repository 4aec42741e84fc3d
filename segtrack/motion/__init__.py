"""Finding what moves in front of a fixed camera. docs/motion.md explains the method."""

from segtrack.motion.detector import Motion, MotionDetector, find_moving_objects

__all__ = ["Motion", "MotionDetector", "find_moving_objects"]
