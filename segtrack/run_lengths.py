"""COCO's run-length masks: alternating runs of 0 and 1 down the frame's columns, as a list or as text."""

import numpy as np
from numpy.typing import NDArray

from segtrack.masks import PackedMask


def mask_to_runs(mask: PackedMask) -> list[int]:
    """Found from the mask's box alone."""
    height, width = mask.shape
    padded = np.zeros((int(mask.box.w), int(mask.box.h) + 2), np.bool_)
    padded[:, 1:-1] = mask.crop().T
    columns, rows = np.divmod(np.flatnonzero(padded[:, 1:] != padded[:, :-1]), int(mask.box.h) + 1)
    edges = (columns + int(mask.box.x)) * height + rows + int(mask.box.y)
    if mask.box.h == height:  # A run that carries on in the next column has no edge.
        edges, counts = np.unique(edges, return_counts=True)
        edges = edges[counts == 1]
    ends = np.concatenate([[0], edges[edges < height * width], [height * width]])
    return list((ends[1:] - ends[:-1]).tolist())


def runs_to_mask(runs: NDArray[np.int64], shape: tuple[int, int]) -> PackedMask | None:
    """Only the columns that the mask spans are expanded. Raises `ValueError` if the runs do not fill the frame."""
    height, width = shape
    if runs.ndim != 1 or (runs < 0).any() or runs.sum() != height * width:
        raise ValueError("The runs do not fill the frame.")
    edges = np.cumsum(runs)[: len(runs) // 2 * 2]
    if not runs[1::2].any():
        return None
    left, right = int(edges[0]) // height, -(-int(edges[-1]) // height)
    lengths = np.diff(edges, prepend=left * height, append=right * height)
    columns = np.repeat(np.arange(len(lengths)) % 2 == 1, lengths).reshape(-1, height)
    return PackedMask.pack(columns.T, shape, (left, 0))


def runs_to_text(runs: list[int]) -> str:
    """Signed groups of five bits, of each run less the one two before it from the fourth on."""
    text = bytearray()
    for index, run in enumerate(runs):
        value = run - runs[index - 2] if index > 2 else run
        while not -16 <= value < 16:
            text.append(ord("0") + (value & 31 | 32))
            value >>= 5
        text.append(ord("0") + (value & 31))
    return text.decode()


def text_to_runs(text: str) -> list[int]:
    runs: list[int] = []
    value = shift = 0
    for code in text.encode("ascii"):
        group = code - ord("0")
        value, shift = value | (group & 31) << shift, shift + 5
        if not group & 32:
            signed = value - (1 << shift) if group & 16 else value
            runs.append(signed + runs[-2] if len(runs) > 2 else signed)
            value = shift = 0
    return runs
