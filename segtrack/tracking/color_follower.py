"""Following a box by its colours."""

import math

import numpy as np
from numpy.typing import NDArray

from segtrack.boxes import Box
from segtrack.tracking import color_model as cm
from segtrack.tracking.geometry import centered, scaled
from segtrack_core.window_shift import climb

REACH = 1.0
PRIOR = 0.25
FLOOR = 0.85
RADIUS = 3.0
MOMENTUM = 0.5
SCALE_GAIN = 0.5
ASPECT_GAIN = 0.3
LAYOUT_RATE = 0.02
SHIFT_GAIN = 0.0
LOST = 0.3
SPRING = 0.0


class ColorFollower:
    def __init__(self, frame: NDArray[np.uint8], box: Box) -> None:
        self.model = cm.ColorModel(frame, box)
        self.box = self.first = box
        self.layout = self.model.centroids(self.model.view(frame, box))[:, : cm.PARTS]
        self.velocity = 0.0, 0.0
        self.places = np.array([((c + 0.5) / cm.ACROSS - 0.5, (r + 0.5) / cm.DOWN - 0.5) for r, c in np.ndindex(cm.DOWN, cm.ACROSS)]).T

    def update(self, frame: NDArray[np.uint8]) -> tuple[Box | None, float]:
        box = self.box
        nx, ny = cm.ACROSS * cm.PART_VOTES, cm.DOWN * cm.PART_VOTES
        sx, sy = box.w / nx, box.h / ny
        reach = REACH * math.sqrt(box.w * box.h)
        mx, my = (min(max(round(reach / s), 6), 24) for s in (sx, sy))
        cx, cy = box.center[0] + MOMENTUM * self.velocity[0], box.center[1] + MOMENTUM * self.velocity[1]
        area = centered((cx, cy), (nx + 2 * mx) * sx, (ny + 2 * my) * sy)
        votes = self.model.votes(frame, area, (2 * (ny + 2 * my), 2 * (nx + 2 * mx)))
        votes *= np.exp(-PRIOR * (np.linspace(-1, 1, 2 * mx + 1) ** 2 + np.linspace(-1, 1, 2 * my + 1)[:, None] ** 2))
        y, x = divmod(int(votes.argmax()), votes.shape[1])
        x, y = climb(votes, float(x), float(y), RADIUS, FLOOR * float(votes[y, x]))
        found = centered((cx + (x - mx) * sx, cy + (y - my) * sy), box.w, box.h)
        view = self.model.view(frame, found)
        similarity = self.model.similarity(view)
        if similarity < LOST:
            self.velocity = 0.0, 0.0
            return None, similarity
        now = self.model.centroids(view)[:, : cm.PARTS]
        w = np.minimum(now[0], self.layout[0]) + 1e-9
        d = (now[1:] - self.layout[1:]) * (cm.VIEW / cm.VIEW_SAMPLES)
        shift = (d * w).sum(1) / w.sum()
        p = self.places - ((self.places * w).sum(1) / w.sum())[:, None]
        gx, gy = (d * p * w).sum(1) / ((p * p * w).sum(1) + 1e-3 * w.sum())
        s, a = SCALE_GAIN * (gx + gy) / 2, ASPECT_GAIN * (gx - gy) / 2
        a -= SPRING * math.log(box.w / box.h * self.first.h / self.first.w) / 2
        self.layout += LAYOUT_RATE * (now - self.layout)
        self.model.learn(view)
        found = found._replace(x=found.x + SHIFT_GAIN * shift[0] * box.w, y=found.y + SHIFT_GAIN * shift[1] * box.h)
        self.box = scaled(found, math.exp(s + a), math.exp(s - a))
        self.velocity = tuple(0.5 * v + 0.5 * (b - a) for v, a, b in zip(self.velocity, box.center, found.center))
        return self.box, similarity
