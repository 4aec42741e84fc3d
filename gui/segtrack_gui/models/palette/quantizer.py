"""Keeps a palette of the frame on the screen, its picture and its charts, in step with the settings."""

from dataclasses import dataclass
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from segtrack.charts import Chart
from segtrack.errors import FileError
from segtrack.masks import PackedMask
from segtrack.media import read_image
from segtrack.palettes import Quantization, hex_code, quantize, read_palette, shared_palette
from segtrack.palettes.plots import color_scatter, method_chart
from segtrack.previews import Preview
from segtrack.settings import QuantizeSettings
from segtrack_gui.models.choices import Choices
from segtrack_gui.models.document import Document
from segtrack_gui.models.events import Value
from segtrack_gui.models.frame_analysis import FrameAnalysis, Request
from segtrack_gui.models.jobs import Job
from segtrack_gui.models.notices import Notice
from segtrack_gui.models.scenes import Frame

NOISE = "Noise"


@dataclass(frozen=True)
class Source:
    """Where the palette comes from, if not from this picture alone."""

    saved: Path | None = None
    colors: tuple[str, ...] = ()
    """Those of the saved palette."""
    others: tuple[Path, ...] = ()
    """The images that share the palette."""


@dataclass(frozen=True, eq=False)
class Quantized:
    result: Quantization
    swatches: list[tuple[str, float]]
    """Each colour's hex code and share, and last those of `NOISE` if there is any."""

    def mask(self, name: str) -> NDArray[np.bool_]:
        if name == NOISE and self.result.noise is not None:
            return self.result.noise
        return self.result.mask([each for each, _ in self.swatches].index(name))


class Quantizer:
    def __init__(self, document: Document, active: Value[bool]) -> None:
        self.choices = Choices(QuantizeSettings, document.remembered)
        self.pinned: Value[tuple[str, ...]] = Value(())
        self.source = Value(Source())
        changes = self.choices, self.pinned, self.source
        self.analysis = FrameAnalysis(document, active, "Finding the palette", self._request, _quantize, *changes)
        self.analysis.failed = self._failed
        self.shown: Value[Quantized | None] = Value(None)
        """The last result, for as long as its frame is on the screen."""
        self.chosen: Value[str | None] = Value(None)
        """The swatch that is highlighted."""
        self.scatter: Value[Chart | None] = Value(None)
        self.chart: Value[Chart | None] = Value(None)
        self.painter = document.worker(interrupts=False)
        self._plotter, self._reader = document.worker(interrupts=False), document.worker()
        self._packer = document.worker(interrupts=False)
        self._document = document
        self._complaint: Notice | None = None
        self.analysis.result.subscribe(self._follow)
        document.playhead.scene.subscribe(self._follow)
        self.shown.subscribe(self._plot)
        self.chosen.subscribe(self._paint)

    def choose_at(self, pixel: tuple[int, int] | None) -> None:
        """Highlight the colour of a pixel, or nothing if it is highlighted already."""
        self._document.playhead.pause()
        self.analysis.resume()
        shown = self.shown.value
        index = int(shown.result.indices[pixel[::-1]]) if shown and pixel else -1
        self.toggle(shown.swatches[index][0] if shown and index >= 0 else None)

    def color_at(self, pixel: tuple[int, int]) -> str:
        """The hex code of a pixel of the picture itself."""
        return hex_code(self._document.playhead.scene.value.frame.image[pixel[::-1]][:3])

    def toggle(self, name: str | None) -> None:
        self.chosen.set(None if name == self.chosen.value else name)

    def pin(self, color: str) -> None:
        pins = tuple(dict.fromkeys((*self.pinned.value, color)))
        if len(pins) > (self.choices.values["n_colors"] or len(pins)):
            self.choices.update(n_colors=len(pins))
        self.pinned.set(pins)

    def unpin(self, color: str) -> None:
        self.pinned.set(tuple(pin for pin in self.pinned.value if pin != color))

    def apply_saved(self, path: Path) -> None:
        self._document.tell(None)
        self._reader.submit(lambda _: Source(path, tuple(map(hex_code, read_palette(path)))), self.source.set)

    def share_with(self, paths: list[Path]) -> None:
        self._document.tell(None)
        own = self._document.project.path.resolve()
        self.source.set(Source(others=tuple(path for path in paths if path.resolve() != own)))

    def make_object(self) -> None:
        """From the highlighted swatch."""
        shown, name, index = self.shown.value, self.chosen.value, self._document.playhead.scene.value.frame.index
        if shown and name:
            add = partial(self._add_object, name, index)
            self._packer.submit(lambda _: PackedMask.pack(shown.mask(name)), add)

    def _add_object(self, name: str, index: int, mask: PackedMask | None) -> None:
        if mask:
            self._document.selected.set(self._document.project.add_object(name, index, mask=mask))
        else:
            self._document.tell(Notice(f"No pixel has the colour {name}, so it makes no object."))

    def _request(self) -> Request:
        return {**self.choices.values, "pinned": self.pinned.value, "source": self.source.value}

    def _failed(self, error: Exception) -> None:
        notice = Notice.of_error(error)
        self._document.tell(notice)
        if isinstance(error, FileError):
            self.source.set(Source())
        else:
            self._complaint = notice

    def _follow(self) -> None:
        result = self.analysis.result.value
        shown = result.outcome if result and result.index == self._document.playhead.scene.value.frame.index else None
        if shown is self.shown.value:
            return
        if self._complaint and self._document.jobs.notice.value is self._complaint:
            self._document.tell(None)
        self.shown.set(shown)
        if not shown or self.chosen.value not in dict(shown.swatches):
            self.chosen.set(None)
        self._paint()

    def _paint(self) -> None:
        if shown := self.shown.value:
            name, result = self.chosen.value, shown.result
            self.painter.submit(
                lambda _: Preview.of_part(result.image, shown.mask(name)) if name else Preview.of_image(result.image),
                partial(self.analysis.show, self._document.playhead.scene.value.frame.index),
            )

    def _plot(self) -> None:
        shown = self.shown.value
        if shown is None:
            self._plotter.cancel()
            self.scatter.set(None)
            self.chart.set(None)
            return

        def plot(job: Job) -> Chart | None:
            job.send(partial(self.scatter.set, color_scatter(shown.result)))
            return method_chart(shown.result)

        self._plotter.submit(plot, self.chart.set)


def _quantize(frame: Frame, request: Request, job: Job) -> Quantized:
    keywords = {**request, "progress": job.progress}
    source: Source = keywords.pop("source")
    palette: Any = source.colors or None
    if source.others:

        def read(path: Path) -> NDArray[Any]:
            job.progress(0)
            return read_image(path)

        palette = shared_palette(chain([frame.image], map(read, source.others)), **keywords)
    result = quantize(frame.image, palette=palette, **keywords)
    swatches = list(zip(map(hex_code, result.palette), result.shares.tolist(), strict=True))
    if result.noise is not None and (count := np.count_nonzero(result.noise)):
        swatches.append((NOISE, count / np.count_nonzero(result.indices >= 0)))
    return Quantized(result, swatches)
