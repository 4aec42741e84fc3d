"""See a picture beside its palette, and what the method made of its colours."""

from segtrack.palettes.plots import COUNT_LABEL
from segtrack.settings import choice_title
from segtrack_gui.models.document import Document
from segtrack_gui.models.events import Value, follow
from segtrack_gui.models.files.exporting import Offer
from segtrack_gui.models.files.offers import offer_objects, offer_palettes
from segtrack_gui.models.palette.quantizer import NOISE, Quantizer
from segtrack_gui.modes.mode import Mode
from segtrack_gui.tools.color import ColorTool
from segtrack_gui.views import theme
from segtrack_gui.views.controls import ElidedLabel
from segtrack_gui.views.layouts import holding, row
from segtrack_gui.views.palette.palette_panel import PalettePanel
from segtrack_gui.views.palette.swatches import Swatches
from segtrack_gui.views.plot import Plot


class PaletteMode(Mode):
    title = "Palette"
    help = "Reduce the picture to a few colours"
    tints = False

    panel: PalettePanel

    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self.quantizer = quantizer = Quantizer(document, self.active)
        self.tools = [ColorTool(document.viewport, quantizer)]
        self.tool = Value(self.tools[0])
        self.scene = quantizer.analysis.scene
        self.changes_with(self.scene, quantizer.analysis.worker.changed, quantizer.painter.changed, quantizer.chosen)
        self.changes_with(document.playhead.scene, document.playhead.playing)
        self.header = summary = ElidedLabel(role="muted")
        follow(lambda: summary.setText(self._summary()), self.changed)
        self.panel = PalettePanel(document, quantizer)
        self.swatches = swatches = Swatches(quantizer)
        self.scatter, self.plot = Plot(quantizer.scatter), Plot(quantizer.chart)
        self.plot.clicked.connect(self._choose_count)
        margins = theme.PADDING, 0, theme.PADDING, theme.GAP
        self.drawer.set(holding(row((swatches, 10), (self.scatter, 5), (self.plot, 7), margins=margins)))

    def placeholder(self) -> str:
        if self.quantizer.analysis.worker.busy or self.quantizer.painter.busy:
            return "Finding the palette…"
        settled = self._document.playhead.settled
        return "Click the picture to find its palette." if settled else "Pause to see the palette."

    def hint(self) -> str:
        if self.quantizer.chosen.value == NOISE:
            return "These pixels are in no cluster. O makes an object of them; another click shows all colours."
        if self.quantizer.chosen.value:
            return "O makes an object of this colour, and K pins it. Another click shows all colours."
        return "Click a swatch or the picture to highlight a colour. Shift-click pins the pixel's own colour."

    def can_export(self) -> bool:
        return bool(self.quantizer.analysis.current)

    def offers(self) -> list[Offer]:
        current, source = self.quantizer.analysis.current, self.quantizer.source.value
        palettes = offer_palettes(self._document, current.outcome.result, source) if current else []
        return [*palettes, *offer_objects(self._document)]

    def _summary(self) -> str:
        analysis = self.quantizer.analysis
        if current := analysis.current:
            result, source = current.outcome.result, self.quantizer.source.value
            maker = source.saved.name if source.saved else choice_title(result.settings.method)
            return f"{maker}  ·  {len(result.palette)} colour{'s' * (len(result.palette) != 1)}"
        if analysis.worker.busy:
            return "Palette  ·  working…"
        return "Palette  ·  out of date" if self.scene.value else "Palette"

    def _choose_count(self, count: float) -> None:
        if (chart := self.quantizer.chart.value) and chart.x.label == COUNT_LABEL:
            self.quantizer.choices.update(n_colors=max(round(count), 1))
