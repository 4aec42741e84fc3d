"""The shape of the object in a box, when nothing else is known about it."""

import cv2
import numpy as np

from segtrack.tracking.mask_patches import IN_BOX, REACH, Chances, MaskPatch, X, Y
from segtrack_core.color_histograms import histogram

# The object is expected in the middle of the box with this chance, which falls off towards the corners.
EXPECTED = IN_BOX * 0.75 * np.exp(-0.3 * (X**2 + Y**2))
# A thin ring around the box is cut into sectors. A colour that fills one is background, however rare it is in the
# rest: that is how a wall or a horizon behind the object shows. A higher weight also removes more of the object.
RING_REACH = 1.2
SECTORS = 16
SECTOR_WEIGHT = 0.5
# Rounds of learning the colours and outlining again. More change little.
COLOR_ROUNDS = 4
CUT_ROUNDS = 3
# A shape that fills less of the box than this is taken for a failure.
LEAST_FILL = 0.02
# A graph cut that keeps less of the shape than this has shrunk, as cuts do on thin objects.
LEAST_KEPT = 0.4


def first_outline(patch: MaskPatch) -> Chances:
    """1 for the samples of the object and 0 for the rest. It is the whole box if nothing in it stands out."""
    shape = _by_colors(patch)
    if shape.sum() < LEAST_FILL * IN_BOX.sum():
        return IN_BOX
    cut = _by_graph_cut(patch, shape)
    return cut if cut.sum() >= LEAST_KEPT * shape.sum() else shape


def _by_colors(patch: MaskPatch) -> Chances:
    ring = (REACH > 1) & (REACH < RING_REACH)
    sectors = np.rint(np.arctan2(Y, X) * SECTORS / (2 * np.pi)) % SECTORS
    zones = (ring & (sectors == sector) for sector in range(SECTORS))
    beside = np.max([histogram(patch.bins, zone.astype(np.float32)) for zone in zones], axis=0)
    shape = EXPECTED
    for _ in range(COLOR_ROUNDS):
        histograms = patch.histograms(shape)
        histograms[1] = np.maximum(histograms[1], SECTOR_WEIGHT * beside)
        shape = np.rint(patch.chances(histograms, EXPECTED)) * IN_BOX
    return shape


def _by_graph_cut(patch: MaskPatch, shape: Chances) -> Chances:
    """Fill holes and drop specks with GrabCut (Rother, Kolmogorov and Blake 2004)."""
    labels = np.where(IN_BOX, np.where(shape, cv2.GC_PR_FGD, cv2.GC_PR_BGD), cv2.GC_BGD).astype(np.uint8)
    colors, models = cv2.cvtColor(patch.pixels, cv2.COLOR_RGBA2RGB), np.zeros((2, 1, 65))
    cv2.setRNGSeed(0)  # GrabCut draws from this thread's generator, and must give the same mask every time.
    cv2.grabCut(colors, labels, (0, 0, 0, 0), models[0], models[1], CUT_ROUNDS, cv2.GC_INIT_WITH_MASK)
    return (labels == cv2.GC_PR_FGD).astype(np.float32)
