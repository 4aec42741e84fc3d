"""Palettes beside the peers that are installed: python benchmarks/palettes.py FOLDER_OF_PNG_PHOTOS

The published figures use the Kodak suite (r0k.us/graphics/kodak). For all peers: pip install faiss-cpu imagequant
"""

import sys
from functools import partial
from importlib.util import find_spec
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from skimage.color import deltaE_ciede2000, rgb2lab
from skimage.metrics import peak_signal_noise_ratio

import segtrack
from segtrack.settings import QuantizeSettings
from timing import race

Picture = NDArray[np.uint8]
Result = tuple[NDArray[np.number], NDArray[np.integer]]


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


def main(folder: Path) -> None:
    photos = [segtrack.read_image(path) for path in sorted(folder.glob("*.png"))]
    methods = next(setting.choices for setting in QuantizeSettings.describe() if setting.name == "method")
    contenders = {method: partial(ours, method=method) for method in methods}
    contenders |= {"kmeans, RGB": partial(ours, color_space="rgb"), "kmeans, dithered": partial(ours, dither=True)}
    contenders |= {peer.__name__: peer for peer in (sklearn, faiss, imagequant) if find_spec(peer.__name__)}
    print(f"{'':22}{'ms':>8}{'PSNR':>8}{'CIEDE2000':>11}")
    for count in 16, 256:
        for name, contender in contenders.items():
            results, milliseconds = race(partial(contender, count), photos)
            scores = []
            for photo, (palette, indices) in zip(photos, results, strict=True):
                painted = np.round(palette).astype(np.uint8)[indices].reshape(photo.shape)
                scores.append(
                    (peak_signal_noise_ratio(photo, painted), deltaE_ciede2000(*map(rgb2lab, (photo, painted))).mean())
                )
            print(f"{count:4} {name:17}{milliseconds:8.1f}" + "{:8.2f}{:11.2f}".format(*np.mean(scores, 0)), flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
