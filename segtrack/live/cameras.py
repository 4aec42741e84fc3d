"""Sources of pictures that do not wait for their reader."""

import os
import threading
import time
from collections.abc import Generator
from contextlib import closing
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from segtrack.errors import FileError
from segtrack.media import open_video
from segtrack.media.workers import POLL_SECONDS, Checkpoint, Worker

type Camera = Generator[NDArray[np.uint8]]
"""Yields each RGB picture at the moment that it is taken."""


class Shot(NamedTuple):
    number: int
    """Counts every picture that was taken, from 0."""
    seconds: float
    """On the monotonic clock."""
    image: NDArray[np.uint8]


def read_camera(number: int = 0) -> Camera:
    """The pictures of one of this computer's cameras."""
    capture = cv2.VideoCapture(number)
    try:
        if not capture.isOpened():
            raise FileError(f"Camera {number} cannot be opened: it is missing, in use, or not allowed.")
        while (taken := capture.read())[0]:
            yield np.asarray(cv2.cvtColor(taken[1], cv2.COLOR_BGR2RGB), np.uint8)
        raise FileError(f"Camera {number} has stopped sending pictures.")
    finally:
        capture.release()


def play_clip(path: str | os.PathLike[str]) -> Camera:
    """A video's frames at their own pace, to stand in for a camera."""
    with open_video(path) as video:
        times, start = video.times, time.monotonic()
        for seconds, image in zip(times, video, strict=True):
            time.sleep(max(start + seconds - time.monotonic(), 0))
            yield image


def newest_shots(camera: Camera) -> Generator[Shot]:
    """Read a camera on a thread of its own, and drop the pictures that a newer one overtakes."""
    waiting: list[Shot] = []
    arrival = threading.Condition()

    def read(checkpoint: Checkpoint) -> None:
        with closing(camera):
            for number, image in enumerate(camera):
                checkpoint()
                with arrival:
                    waiting[:] = [Shot(number, time.monotonic(), image)]
                    arrival.notify()

    reader = Worker(read)
    try:
        while not reader.done or waiting:
            with arrival:
                shot = waiting.pop() if arrival.wait_for(lambda: waiting, POLL_SECONDS) else None
            if shot:
                yield shot
        reader.result()
    finally:
        reader.stop()
