"""Generated photos and clips, for the benchmarks that need no truth."""

from dataclasses import dataclass
from pathlib import Path

import av
import cv2
import numpy as np
from numpy.typing import NDArray

COLORS = [(190 * (n & 1), 95 * (n & 2), 47 * (n & 4)) for n in range(8)] + [(190, 90, 0), (90, 0, 190)]


def texture(width: int, height: int, grain: int, low: int = 0, high: int = 240) -> NDArray[np.uint8]:
    """Blotches about `grain` pixels across, with a little noise."""
    random = np.random.default_rng(0)
    blotches = cv2.resize(random.integers(low, high, (height // grain, width // grain, 3), np.uint8), (width, height))
    return blotches + random.integers(8, size=(height, width, 1), dtype=np.uint8)


@dataclass(frozen=True)
class Discs:
    """Ten patterned discs that swing over a textured ground without meeting, as H.264 at 30 frames a second."""

    width: int
    height: int
    frames: int

    def box(self, number: int, frame: int = 0) -> tuple[int, int, int, int]:
        half, lane = divmod(number, 5)
        x = self.width * (0.21 + 0.5 * half + 0.18 * np.sin(frame / 35 + 1.3 * number))
        y = self.height * (0.04 + 0.19 * lane + 0.02 * np.sin(frame / 15))
        return round(x), round(y), self.height // 7, self.height // 7

    def path(self, folder: Path) -> Path:
        """Write the clip, unless it is there."""
        if not (path := folder / f"discs-{self.height}p-{self.frames}.mp4").exists():
            self._write(path)
        return path

    def _write(self, path: Path) -> None:
        side, ground = self.box(0)[2], texture(self.width, self.height, 8, 70, 150)
        discs = [np.uint8(color) + texture(side, side, side // 8, high=56) for color in COLORS]
        inside = (np.hypot(*np.mgrid[:side, :side] - (side - 1) / 2) < side / 2).view(np.uint8)
        # As from a camera: noise in every frame, and a steady 8 Mbit/s at 1080p. A still picture would decode for free.
        noise = np.random.default_rng(0).integers(6, size=(self.height + 97, self.width, 3), dtype=np.uint8)
        bits = 4 * self.width * self.height
        options = {"preset": "superfast", "b": str(bits), "maxrate": str(bits), "bufsize": str(bits // 4)}
        with av.open(path, "w") as container:
            stream = container.add_stream("libx264", 30, options, width=self.width, height=self.height)
            for frame in range(self.frames):
                picture = ground + noise[37 * frame % 97 :][: self.height]
                for number, disc in enumerate(discs):
                    x, y, _, _ = self.box(number, frame)
                    cv2.copyTo(disc, inside, picture[y : y + side, x : x + side])
                container.mux(stream.encode(av.VideoFrame.from_ndarray(picture, "rgb24")))
            container.mux(stream.encode())
