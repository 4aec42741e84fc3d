"""Palettes beside the peers that are installed."""

from collections.abc import Callable
from functools import partial
from importlib.util import find_spec

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from skimage.color import deltaE_ciede2000, rgb2lab
from skimage.metrics import peak_signal_noise_ratio

import segtrack
from benchmarks.data_sets import Data, Picture
from benchmarks.tables import duration, print_table
from benchmarks.timing import race
from segtrack.settings import QuantizeSettings

type Result = tuple[NDArray[np.number], NDArray[np.integer]]
type Quantizer = Callable[[int, Picture], Result]


def ours(count: int, image: Picture, **settings: object) -> Result:
    result = segtrack.quantize(image, count, **settings)
    return result.palette, result.indices


def sklearn(count: int, image: Picture) -> Result:
    from sklearn.cluster import KMeans

    model = KMeans(count, random_state=0).fit(image.reshape(-1, 3).astype(np.float32))
    return model.cluster_centers_, model.labels_


def faiss(count: int, image: Picture) -> Result:
    from faiss import Kmeans

    model, points = Kmeans(3, count), image.reshape(-1, 3).astype(np.float32)
    model.train(points)
    return model.centroids, model.assign(points)[1]


def imagequant(count: int, image: Picture) -> Result:
    from imagequant import quantize_pil_image

    indexed = quantize_pil_image(Image.fromarray(image), dithering_level=0, max_colors=count)
    return np.reshape(indexed.getpalette(), (-1, 3)), np.array(indexed)


PEERS = {"scikit-learn": sklearn, "libimagequant": imagequant, "faiss": faiss}
"""Each function has the name of the module that it needs."""


def palettes(data: Data) -> None:
    photos, peers = data.photos(), {name: peer for name, peer in PEERS.items() if find_spec(peer.__name__)}
    if absent := [name for name in PEERS if name not in peers]:
        print(f"Not installed: {', '.join(absent)}.\n")
    labs = list(map(rgb2lab, photos))
    rivals = {"segtrack": ours, "segtrack, in RGB": partial(ours, color_space="rgb")} | peers
    methods = next(setting.choices for setting in QuantizeSettings.describe() if setting.name == "method")
    others = {f"segtrack, {method}": partial(ours, method=method) for method in methods if method != "kmeans"}
    others["segtrack, dithered"] = partial(ours, dither=True)
    for count, quantizers in (16, rivals | others), (data.size(256, 32), rivals):
        rows = ({"Method": name} | measure(quantizer, count, photos, labs) for name, quantizer in quantizers.items())
        print_table(f"{count} colours, on {len(photos)} photos.", rows)


def measure(
    quantizer: Quantizer, count: int, photos: list[Picture], labs: list[NDArray[np.floating]]
) -> dict[str, str]:
    results, seconds = race(partial(quantizer, count), photos, warm_up=photos[0][::4, ::4].copy())
    scores = []
    for photo, lab, (palette, indices) in zip(photos, labs, results, strict=True):
        palette, indices = np.round(palette).astype(np.uint8), indices.reshape(photo.shape[:2])
        differences = deltaE_ciede2000(lab, rgb2lab(palette)[indices])
        scores.append((peak_signal_noise_ratio(photo, palette[indices]), differences.mean()))
    psnr, difference = np.mean(scores, 0)
    return {"Time": duration(seconds), "PSNR": f"{psnr:.2f}", "CIEDE2000": f"{difference:.2f}"}
