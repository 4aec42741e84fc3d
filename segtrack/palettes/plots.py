"""The charts that explain a palette."""

import numpy as np
from numpy.typing import NDArray

from segtrack.charts import Axis, Chart, Dots
from segtrack.palettes.parsing import hex_code
from segtrack.palettes.quantization import Quantization
from segtrack.settings import choice_title
from segtrack_core.color_spaces import SPACES, to_points
from segtrack_core.distances import nearest_centers

COUNT_LABEL = "Colours"
"""Of the x axis of a curve over the number of colours."""

_MOST_DOTS = 2000  # More show the shape of the cloud no better, and are slower to draw.
_MOST_CURVE_POINTS = 300
_LEAST_BRANCHES = 32
_DOT, _CENTER, _NOISE = 4, 8, 2.5
_NOISE_COLOR = "#707070"


def color_scatter(result: Quantization) -> Chart | None:
    """A sample of the pixels in the plane where their colours spread most, each painted as its cluster."""
    height, width = result.indices.shape
    drawn = np.random.default_rng(0).integers(height * width, size=20 * _MOST_DOTS)
    rows, columns = np.divmod(drawn[result.indices.ravel()[drawn] >= 0][:_MOST_DOTS], width)
    if len(rows) == 0:
        return None
    space = SPACES[result.settings.color_space]
    points, centers = to_points(result.source[rows, columns], space), to_points(result.palette, space)
    labels = nearest_centers(points, centers)[0] if result.settings.dither else result.indices[rows, columns]
    if result.noise is not None:
        labels = np.where(result.noise[rows, columns], -1, labels)
    plane = np.linalg.eigh(np.cov(points.T, bias=True))[1][:, :0:-1]
    plane *= np.where(plane.sum(0) < 0, -1, 1)  # So that the cloud does not flip from one frame to the next.
    places, center_places = points @ plane, centers @ plane
    codes = [hex_code(color) for color in result.palette]
    dots = (
        Dots(places[labels < 0], _NOISE_COLOR, _NOISE),
        *(Dots(places[labels == index], code, _DOT) for index, code in enumerate(codes)),
        *(Dots(center_places[index, None], code, _CENTER) for index, code in enumerate(codes)),
    )
    x, y = (Axis.over("", values, ticks=0) for values in np.vstack([places, center_places]).T)
    return Chart(f"Clusters in {choice_title(result.settings.color_space)}", x, y, dots=dots)


def method_chart(result: Quantization) -> Chart | None:
    """The dendrogram, the k-distance curve, or the criterion against the number of colours."""
    if result.tree is not None and len(result.tree):
        return dendrogram(result.tree, len(result.palette))
    curve = result.curve()
    if curve is None:
        return None
    kept = np.unique(np.linspace(0, len(curve.x) - 1, _MOST_CURVE_POINTS).round().astype(int))
    line = np.column_stack([curve.x[kept], curve.y[kept]]).astype(np.float64)
    line = line[np.isfinite(line).all(1)]
    x, y = Axis.over(curve.x_label, line[:, 0], ticks=8), Axis.over(curve.y_label, line[:, 1])
    if result.noise is not None:
        title = f"k-distance, at a reach of {curve.chosen[1]:.3g}"
        return Chart(title, x, y, (line,), mark=curve.chosen, level=curve.chosen[1])
    title = f"{choice_title(result.settings.criterion)} suggests {curve.chosen[0]:g}"
    return Chart(title, x._replace(label=COUNT_LABEL), y, (line,), mark=curve.chosen)


def dendrogram(tree: NDArray[np.float64], n_clusters: int) -> Chart:
    """The top of a linkage matrix, ruled where it parts into `n_clusters`."""
    leaves = len(tree) + 1
    first_shown = max(leaves - max(_LEAST_BRANCHES, n_clusters + n_clusters // 2), 0)
    lines: list[NDArray[np.floating]] = []
    tips = 0

    def place(node: int) -> tuple[float, float]:
        nonlocal tips
        if node - leaves < first_shown:
            tips += 1
            return tips, 0
        left, right, height, _ = tree[node - leaves]
        start, end = place(int(left)), place(int(right))
        lines.append(np.array([start, (start[0], height), (end[0], height), end]))
        return (start[0] + end[0]) / 2, height

    place(2 * leaves - 2)
    level = float(tree[leaves - n_clusters - 1 :][:2, 2].mean()) if 1 < n_clusters < leaves else None
    x, y = np.vstack(lines).T
    title = f"Dendrogram, cut into {n_clusters}"
    return Chart(title, Axis.over("", x, ticks=0), Axis.over("Distance", y), tuple(lines), level=level)
