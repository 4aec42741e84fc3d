"""Made-up clips with known masks: objects cut from photos, moving over other photos, with what troubles a tracker."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import cv2
import numpy as np
from numpy.typing import NDArray

from fitting.sprites import FRAMES, Picture, Series, Sprite, mirrored_out, poses, wander

SIZE = np.array([416, 288])

type CutOut = tuple[Picture, NDArray[np.bool_]]
"""A photo, and an object in it."""


class Clip:
    def __init__(self, photos: list[Picture], cut_outs: list[CutOut], random: np.random.Generator) -> None:
        self._photos, self._cut_outs, self._random = photos, cut_outs, random
        self._is_drawn = self._chance(0.12)
        self._liveliness = random.uniform(0, 0.4) if self._chance(0.5 if self._is_drawn else 0.25) else 1
        cut_out = self._pick(cut_outs)
        self._ground = self._resized(cut_out[0] if self._chance(0.15) else self._pick(photos))
        if self._is_drawn or self._chance(0.05):
            grain = random.normal(0, random.uniform(0, 6), (*self._ground.shape[:2], 1))
            self._ground = np.clip(self._faded(self._ground) + grain, 0, 255).astype(np.uint8)
        self._size = size = random.uniform(6, 30) if self._chance(0.15) else min(random.lognormal(4.3, 0.35), 125)
        self._zooms = np.exp(wander(random, 0.08 * self._chance(0.4), 120))
        self._shake = np.cumsum(random.normal(0, size * 0.012 * self._chance(0.5), (FRAMES, 2)), 0)
        self._pan, path = self._movements()
        self._shear = random.normal(0, 0.002) * self._chance(0.5)
        self._exposure = random.uniform(0, 0.7) * self._chance(0.6)
        self._ripples = wander(random, 1.5, 8, 2 * 12 * 16).reshape(-1, 12, 16, 2) if self._chance(0.15) else None

        figure = self._figure(cut_out, path, size)
        for sprite in figure[-1:] if len(figure) > 2 and self._chance(0.03) else figure:
            sprite.is_target = True
        behind = [sprite for _ in range(random.poisson(1.2)) for sprite in self._prop(path, random.uniform(1, 1.6))]
        if self._chance(0.15):
            behind += self._passer_by(cut_out, path)
        if self._chance(0.05):  # What it rides on, or is a part of.
            behind += self._figure(self._pick(cut_outs), path + random.normal(0, size * 0.5, 2), size)
        if self._chance(0.45):
            behind.append(self._shadow(figure))
        in_front = [s for _ in range(random.poisson(0.6)) for s in self._prop(path, random.uniform(1, 2.5), thin=0.6)]
        if self._chance(0.35 if self._liveliness < 1 else 0.05):
            in_front += self._passer_by(self._pick(cut_outs), path)
        self._sprites = [*behind, *figure, *in_front]

    def __iter__(self) -> Iterator[tuple[Picture, NDArray[np.bool_]]]:
        """Each frame, and the visible part of the object."""
        random = self._random
        gains = np.exp(wander(random, 0.4 if self._chance(0.12) else 0.07, 60) + wander(random, 0.015, 60, 3))
        is_gray, quality = self._chance(0.08), int(random.integers(55, 98))
        noise = random.normal(0, random.uniform(0, 3), (SIZE[1] + 64, SIZE[0], 3)).astype(np.int16)
        for frame in range(FRAMES):
            canvas, truth = self._background(frame), np.zeros(SIZE[::-1], np.uint8)
            for sprite in self._sprites:
                sprite.draw(frame, canvas, truth)
            canvas = cv2.transform(canvas, np.tile(gains[frame] / 3, (3, 1)) if is_gray else np.diag(gains[frame]))
            if not self._is_drawn:
                canvas = cv2.add(canvas, noise[random.integers(64) :][: SIZE[1]], dtype=cv2.CV_8U)
                canvas = cv2.imdecode(cv2.imencode(".jpg", canvas, [cv2.IMWRITE_JPEG_QUALITY, quality])[1], 1)
            yield canvas, truth.view(np.bool_)

    def _movements(self) -> tuple[Series, Series]:
        """How far the background has moved in the frame, and where the object is."""
        random, size = self._random, self._size
        heading = random.choice([0, np.pi]) + random.normal(0, 0.5) + wander(random, 0.4, 90)
        speed = min(size * random.lognormal(-2.7, 0.9), 26) * np.maximum(1 + wander(random, 0.5, 70), 0)
        travel = np.cumsum(speed * np.hstack([np.cos(heading), np.sin(heading)]), 0)
        travel = (travel - travel[FRAMES // 2]) * self._liveliness
        within_frame = travel * min(1, *(0.35 * SIZE / (np.abs(travel).max(0) + 1)))
        kind = random.choice(["followed", "passing", "at rest"], p=[0.62, 0.3, 0.08])
        if kind == "followed":
            return -travel, SIZE / 2 + wander(random, 0.25 * size * self._liveliness, 40, 2)
        return (0 * travel if kind == "passing" else within_frame), SIZE / 2 + within_frame

    def _background(self, frame: int) -> Picture:
        (across, down), zoom = self._pan[frame], self._zooms[frame, 0]
        center = SIZE / 2 + self._pan[frame] + self._shake[frame]
        linear = zoom * np.array([[1, np.clip(self._shear * across, -0.7, 0.7)], [0, 1]])
        pose = np.column_stack([linear, center - linear @ self._ground.shape[1::-1] / 2])
        canvas = cv2.warpAffine(self._ground, pose, tuple(SIZE), borderMode=cv2.BORDER_REFLECT)
        if self._ripples is not None:
            shifts = cv2.resize(self._ripples[frame].astype(np.float32), tuple(SIZE))
            canvas = cv2.remap(canvas, shifts, None, cv2.INTER_LINEAR | cv2.WARP_RELATIVE_MAP, None, cv2.BORDER_REFLECT)
        streak = np.abs(self._pan[max(frame, 1) - 1] - (across, down)) * self._exposure
        return cv2.blur(canvas, tuple(streak.astype(int) | 1))

    def _figure(self, cut_out: CutOut, path: Series, size: float) -> list[Sprite]:
        """A body that bends and turns, and its limbs, from back to front."""
        random, is_rigid, lively = self._random, self._chance(0.3), self._liveliness
        pace = random.lognormal(3, 0.45)  # The frames in a stride.
        texture, alpha = self._scaled(cut_out, size)
        scales = np.exp(
            wander(random, 0.35 * random.random(), 100) + wander(random, 0.25 * random.random(), 3 * pace, 2)
        )
        turning = random.choice([0.04, 0.2, 1], p=[0.45, 0.4, 0.15])
        angles, scales = random.normal(0, 0.2) + wander(random, turning * lively, 2 * pace), scales**lively
        body = Sprite(texture, alpha, poses(np.array(alpha.shape[::-1]) / 2, path + self._shake, angles, scales))
        if not is_rigid:
            body.bends = wander(random, size * random.uniform(0.02, 0.09) * lively, pace, 32).reshape(-1, 2, 4, 4)
        if self._chance(0.7):
            body.slides = wander(random, size * random.uniform(0, 0.5) * lively, 80, 2) * [1, 0.3]
        if not self._is_drawn:
            body.blur = random.uniform(0.3, 1.1)
            shade = wander(random, random.uniform(0.02, 0.2), pace, 25) + wander(random, random.uniform(0, 0.25), 70)
            body.lights = np.exp(shade.reshape(-1, 5, 5, 1) + wander(random, 0.03, 70, 3)[:, None, None])
        count = random.poisson(0.8 if is_rigid else 3) * (size > 20)
        parts = [self._limb(body, size, 0 if is_rigid else random.uniform(0.15, 0.8), pace) for _ in range(count)]
        return [
            *[self._flank(body) for _ in range(self._chance(0.45 * lively))],
            *parts[: count // 2],
            body,
            *parts[count // 2 :],
        ]

    def _flank(self, body: Sprite) -> Sprite:
        """A side of the body that comes into view as it turns."""
        random, (height, width) = self._random, body.alpha.shape
        texture = self._crop(
            body.texture if self._chance(0.6) or self._is_drawn else self._any_photo(), (height, width)
        )
        texture = cv2.convertScaleAbs(texture, alpha=1 if self._is_drawn else random.uniform(0.55, 1.2))
        turned = np.clip((np.arange(FRAMES)[:, None] - random.integers(20)) / random.uniform(8, 30), 0, 1)
        center = np.array([width, height]) / 2
        places = center + turned * random.normal(0, (0.5 * width, 0.1 * height))
        own = poses(center, places, 0, 0.85 + 0.1 * turned)
        return replace(body, texture=texture, poses=_chained(body.poses, own))

    def _limb(self, body: Sprite, size: float, swing: float, pace: float) -> Sprite:
        random = self._random
        length, width = int(size * random.uniform(0.3, 0.9)), max(round(size * random.lognormal(-1.8, 0.5)), 2)
        alpha = np.zeros((3 * width + 4, length + 2 * width + 4), np.uint8)
        joint = np.array([width + 2, len(alpha) // 2])
        knee, tip = (np.add(joint, (length * part // 2, random.integers(-width, width) // 2)) for part in (1, 2))
        cv2.line(alpha, joint, knee, 255, width, cv2.LINE_AA)
        cv2.line(alpha, knee, tip, 255, max(int(width * random.uniform(0.5, 1.3)), 1), cv2.LINE_AA)
        root = np.array(self._pick(np.argwhere(body.alpha > 127))[::-1], float)
        outward = np.arctan2(*(root - np.array(body.alpha.shape[::-1]) / 2)[::-1]) + random.normal(0, 0.4)
        foreshortening = np.exp(wander(random, 0.5 * swing, pace) * [1, 0]).clip(max=1.3)
        if self._chance(0.5 if self._is_drawn else 0.15):  # It reaches out.
            foreshortening, swing = np.linspace((0.1, 1), (random.uniform(1, 2), 1), FRAMES), swing * self._liveliness
        own = poses(joint, np.tile(root, (FRAMES, 1)), outward + wander(random, swing, pace), foreshortening)
        texture = self._crop(body.texture if self._chance(0.65) or self._is_drawn else self._any_photo(), alpha.shape)
        return Sprite(texture, alpha, _chained(body.poses, own), lights=body.lights, blur=body.blur)

    def _shadow(self, figure: list[Sprite]) -> Sprite:
        random, body = self._random, max(figure, key=lambda sprite: sprite.alpha.size)
        height, width = body.alpha.shape
        feet = body.poses @ [width * random.normal(0.5, 0.1), height * random.uniform(0.75, 1), 1]
        alpha = cv2.convertScaleAbs(body.alpha, alpha=random.uniform(0.25, 0.9))
        placed = poses((width / 2, height / 2), feet, random.normal(0, 0.15), np.array([1, random.uniform(0.15, 0.5)]))
        return Sprite(np.full((2, 2, 3), 10, np.uint8), alpha, placed, body.bends, blur=random.uniform(0.5, 2.5))

    def _prop(self, path: Series, nearness: float, thin: float = 0.2) -> list[Sprite]:
        """Something that stands in the scene, and that the object passes."""
        random, size, met = self._random, self._size, self._random.integers(4, FRAMES)
        places = path[met] + random.normal(0, 0.6 * size, 2) + nearness * (self._pan - self._pan[met]) + self._shake
        if self._chance(thin):
            alpha = np.full((int(5 * size), max(int(size * random.uniform(0.04, 0.35)), 1)), 255, np.uint8)
            texture = self._crop(self._ground if self._chance(0.4) else self._any_photo(), alpha.shape)
        else:
            texture, alpha = self._scaled(self._pick(self._cut_outs), size * random.uniform(0.4, 1.1))
        placed = poses(np.array(alpha.shape[::-1]) / 2, places, random.normal(0, 0.3), self._zooms)
        return [Sprite(texture, alpha, placed, blur=random.uniform(0.3, 0.9 + self._exposure))]

    def _passer_by(self, cut_out: CutOut, path: Series) -> list[Sprite]:
        random, size, met = self._random, self._size, self._random.integers(12, FRAMES)
        steps = (np.arange(FRAMES) - met)[:, None] * random.normal(0, 0.08 * size, 2) * [1, 0.5]
        figure = self._figure(cut_out, path + random.normal(0, 0.4 * size, 2) + steps, size * random.uniform(0.6, 1.1))
        return [replace(sprite, blur=0.7) for sprite in figure]

    def _scaled(self, cut_out: CutOut, size: float) -> tuple[Picture, Picture]:
        """A texture, and an outline whose area is `size` squared."""
        random, (photo, mask) = self._random, cut_out
        x, y, width, height = cv2.boundingRect(mask.view(np.uint8))
        zoom = min(size / np.sqrt(np.count_nonzero(mask)), 260 / max(width, height))
        shape, step = (max(round(width * zoom), 2), max(round(height * zoom), 2)), random.choice([1, -1])
        texture, alpha = (
            cv2.resize(each[y : y + height, x : x + width][:, ::step], shape, interpolation=cv2.INTER_AREA)
            for each in (photo, mask * np.uint8(255))
        )
        alpha = cv2.normalize(alpha, None, 255, norm_type=cv2.NORM_INF)
        core = cv2.erode(alpha, None) > 200
        texture = mirrored_out(texture, core if core.any() else alpha > 127)
        if self._is_drawn:
            return self._faded(texture), alpha
        if self._chance(0.2):  # Camouflage.
            return self._crop(self._ground, alpha.shape), alpha
        for _ in range(random.poisson(1)):  # Clothes, windows and wheels.
            spot = cv2.resize(random.random((4, 4)), shape, interpolation=cv2.INTER_CUBIC) > 0.75
            texture[spot] = self._crop(self._ground if self._chance(0.4) else self._any_photo(), alpha.shape)[spot]
        return texture, alpha

    def _crop(self, picture: Picture, shape: tuple[int, ...]) -> Picture:
        shift = -self._random.random(2) * np.maximum(np.array(picture.shape[1::-1]) - shape[::-1], 0)
        return cv2.warpAffine(picture, np.column_stack([np.eye(2), shift]), shape[::-1], borderMode=cv2.BORDER_REFLECT)

    def _any_photo(self) -> Picture:
        return self._pick(self._photos)

    def _resized(self, photo: Picture) -> Picture:
        zoom = self._random.uniform(0.6, 1.3)
        return cv2.resize(
            photo[:, :: self._random.choice([1, -1])], None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA
        )

    def _faded(self, picture: Picture) -> Picture:
        """Almost or wholly of one colour, as in a laboratory or a drawing."""
        kept = self._random.choice([0, 0.05, 0.2])
        return (picture * kept + self._random.uniform(0, 255, 3) * (1 - kept)).astype(np.uint8)

    def _chance(self, share: float) -> bool:
        return self._random.random() < share

    def _pick[Item](self, items: Sequence[Item]) -> Item:
        return items[self._random.integers(len(items))]


def _chained(outer: Series, inner: Series) -> Series:
    placed = outer[:, :, :2] @ inner
    placed[:, :, 2] += outer[:, :, 2]
    return placed
