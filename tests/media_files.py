"""Small clips and pictures for the tests of reading."""

from fractions import Fraction

import av
import numpy as np

X264 = {"x264-params": "keyint=15:min-keyint=15:scenecut=0:bframes=3:b-adapt=0"}


def numbered(number, shape=(48, 64)):
    """A picture that shows its number as eight black or white stripes."""
    bits = (number >> (np.arange(shape[1]) * 8 // shape[1])) & 1
    return np.broadcast_to((bits * 255).astype(np.uint8)[:, None], (*shape, 3)).copy()


def number_of(picture):
    row = picture[len(picture) // 2, :, 0]
    return sum(int(row[(2 * bit + 1) * len(row) // 16] > 127) << bit for bit in range(8))


def write_clip(path, pictures, codec="libx264", options=X264, *, layout="yuv420p", ms=None, muxer=None, setup=None):
    """Encode arrays or frames, 25 a second or at the times `ms`. `setup` may change the stream first."""
    frames = [
        picture if isinstance(picture, av.VideoFrame) else av.VideoFrame.from_ndarray(picture, "rgb24")
        for picture in pictures
    ]
    with av.open(path, "w", container_options=muxer) as file:
        stream = file.add_stream(codec, 25, dict(options))
        context = stream.codec_context
        context.width, context.height, context.pix_fmt = frames[0].width, frames[0].height, layout
        context.time_base = time_base = Fraction(1, 1000 if ms else 25)
        if setup:
            setup(stream)
        for number, frame in enumerate(frames):
            frame.pts, frame.time_base = ms[number] if ms else number, time_base
            file.mux(stream.encode(frame))
        file.mux(stream.encode())
    return path


def write_numbered(path, count, *settings, **keywords):
    return write_clip(path, map(numbered, range(count)), *settings, **keywords)


def straight_decode(path):
    with av.open(path) as file:
        return [frame.to_ndarray(format="rgb24") for frame in file.decode(video=0)]


def cut(path, share):
    content = path.read_bytes()
    path.write_bytes(content[: int(len(content) * share)])
    return path
