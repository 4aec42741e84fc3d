"""Draw the samples in images/ and videos/, with their true masks.

    .venv/bin/python scripts/draw_samples.py [NAME...]

masks/NAME.png is a palette image whose index is the object's id, with 0 for nothing. A clip's is an animated PNG with
one frame for each of the clip's.
"""

import argparse
import colorsys
from collections.abc import Iterable
from pathlib import Path

import av
import numpy as np
from av.video.reformatter import ColorRange, Colorspace
from numpy.typing import NDArray
from PIL import Image

from scenes import aquarium, balloons, basketball, cells, fruit
from scenes.canvas import Canvas

ROOT = Path(__file__).resolve().parents[1]
IMAGES = {"balloons": balloons.draw, "cells": cells.draw, "fruit": fruit.draw}
VIDEOS = {"aquarium": aquarium.draw, "basketball": basketball.draw}
FRAME_RATE = 25
BT709 = 1  # The code of these primaries, this transfer curve and this matrix alike.


def save_image(canvas: Canvas, path: Path) -> None:
    picture, ids = canvas.pixels()
    Image.fromarray(picture).save(path, quality=93, subsampling="4:4:4", optimize=True)
    save_masks([ids], path)


def save_video(canvases: Iterable[Canvas], path: Path) -> None:
    pictures, ids = zip(*(canvas.pixels() for canvas in canvases), strict=True)
    with av.open(path, "w", options={"movflags": "+faststart"}) as container:
        # One thread, since the encoder's output depends on their number.
        stream = container.add_stream("libx264", FRAME_RATE, {"crf": "19", "preset": "slow", "threads": "1", "g": "50"})
        stream.codec_context.height, stream.codec_context.width = ids[0].shape
        codec = stream.codec_context
        codec.color_primaries = codec.color_trc = codec.colorspace = BT709
        codec.color_range = ColorRange.MPEG
        for picture in pictures:
            frame = av.VideoFrame.from_ndarray(picture, "rgb24").reformat(
                format="yuv420p", dst_colorspace=Colorspace.ITU709, dst_color_range=ColorRange.MPEG
            )
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
    save_masks(ids, path)


def save_masks(frames: Iterable[NDArray[np.uint8]], media: Path) -> None:
    hues = (colorsys.hsv_to_rgb(0.382 * index % 1, 0.7, 1) for index in range(255))
    palette = [0, 0, 0, *(round(255 * channel) for hue in hues for channel in hue)]
    first, *rest = masks = [Image.fromarray(ids) for ids in frames]
    for mask in masks:
        mask.putpalette(palette)
    folder = media.parent / "masks"
    folder.mkdir(exist_ok=True)
    first.save(folder / f"{media.stem}.png", save_all=True, append_images=rest, duration=1000 // FRAME_RATE)


def main() -> None:
    known = [*IMAGES, *VIDEOS]
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"any of {', '.join(known)}; all by default")
    for name in parser.parse_args().names or known:
        if name in IMAGES:
            save_image(IMAGES[name](), ROOT / "images" / f"{name}.jpg")
        elif name in VIDEOS:
            save_video(VIDEOS[name](), ROOT / "videos" / f"{name}.mp4")
        else:
            parser.error(f"There is no sample named {name}.")


if __name__ == "__main__":
    main()
