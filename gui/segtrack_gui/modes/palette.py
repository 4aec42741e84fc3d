"""See a picture beside its palette, and what the method made of its colours."""

from PyQt6.QtCore import Qt
from PyQt6.QtWidgets import QColorDialog, QGridLayout, QHBoxLayout, QSizePolicy, QVBoxLayout, QWidget

from segtrack.palettes.plots import COUNT_LABEL
from segtrack.settings import choice_title
from segtrack_gui.models.document import Document
from segtrack_gui.models.events import Value, follow
from segtrack_gui.models.files.exporting import Offer
from segtrack_gui.models.files.offers import offer_objects, offer_palettes
from segtrack_gui.models.palette.comparison import Comparison
from segtrack_gui.models.palette.quantizer import NOISE, Origin, Quantizer
from segtrack_gui.modes.mode import Mode
from segtrack_gui.tools.color import ColorTool
from segtrack_gui.views import theme
from segtrack_gui.views.controls import ElidedLabel, action, tool_button
from segtrack_gui.views.files.file_dialogs import choose_images, choose_palette
from segtrack_gui.views.palette.comparison_dialog import ComparisonDialog
from segtrack_gui.views.palette.swatches import Swatches
from segtrack_gui.views.plot import Plot
from segtrack_gui.views.settings_form import NumberField, SettingsForm

SAVED_PALETTE_SETTINGS = ("color_space", "dither")
"""The only ones that matter when the colours are given."""


class PaletteMode(Mode):
    title = "Palette"
    help = "Reduce the picture to a few colours"
    tints = False

    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self.quantizer = quantizer = Quantizer(document, self.active)
        self.comparison = Comparison(document)
        self.tools = [ColorTool(document.viewport, quantizer)]
        self.tool = Value(self.tools[0])
        self.scene = quantizer.analysis.scene
        self.changes_with(self.scene, quantizer.analysis.worker.changed, quantizer.painter.changed, quantizer.chosen)
        self.changes_with(document.playhead.scene, document.playhead.playing)
        self.header = summary = ElidedLabel(role="muted")
        follow(lambda: summary.setText(self._summary()), self.changed)
        self.panel = self._build_panel()
        self.drawer.set(self._build_drawer())
        self._dialog: ComparisonDialog | None = None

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
        return "Click a swatch or the picture to highlight a colour. Double-click a swatch to copy it."

    def can_export(self) -> bool:
        return bool(self.quantizer.analysis.current)

    def offers(self) -> list[Offer]:
        current, origin = self.quantizer.analysis.current, self.quantizer.origin.value
        palettes = offer_palettes(self._document, current.outcome.result, origin) if current else []
        return [*palettes, *offer_objects(self._document)]

    def _summary(self) -> str:
        analysis = self.quantizer.analysis
        if current := analysis.current:
            result, origin = current.outcome.result, self.quantizer.origin.value
            source = origin.saved.name if origin.saved else choice_title(result.settings.method)
            return f"{source}  ·  {len(result.palette)} colour{'s' * (len(result.palette) != 1)}"
        if analysis.worker.busy:
            return "Palette  ·  working…"
        return "Palette  ·  out of date" if self.scene.value else "Palette"

    def _build_panel(self) -> QWidget:
        panel, quantizer = QWidget(), self.quantizer
        self.form = SettingsForm(quantizer.choices)
        self.compare = action(
            panel, "Compare…", self._compare, icon="mdi6.view-grid-outline", help="See every method side by side"
        )
        self.pin = action(
            panel, "Pin a colour…", self._pin, icon="mdi6.pin-outline", help="Keep a colour of your own in the palette"
        )
        self.apply = action(
            panel,
            "Load palette…",
            lambda: choose_palette(panel, quantizer.apply_saved),
            icon="mdi6.palette-outline",
            help="Repaint the picture with a saved palette",
        )
        self.share = action(
            panel,
            "More images…",
            lambda: choose_images(panel, self._document.project.path.parent, quantizer.share_with),
            icon="mdi6.image-multiple-outline",
            help="Find one palette for this picture and others",
        )
        buttons = QGridLayout()
        buttons.setSpacing(theme.GAP)
        for place, each in enumerate(panel.actions()):
            buttons.addWidget(button := tool_button(each, with_text=True), *divmod(place, 2))
            button.setProperty("role", "outlined")
            button.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.forget = action(
            panel,
            "Use this picture's own palette",
            lambda: quantizer.origin.set(Origin()),
            icon="mdi6.close",
        )
        self._origin, self._origin_row = ElidedLabel(role="heading"), QWidget()
        row = QHBoxLayout(self._origin_row)
        row.setContentsMargins(0, 0, 0, 0)
        row.addWidget(self._origin, 1)
        row.addWidget(tool_button(self.forget))
        column = QVBoxLayout(panel)
        column.setContentsMargins(0, 0, 0, 0)
        column.addWidget(self._origin_row)
        column.addWidget(self.form)
        column.addLayout(buttons)
        follow(self._show_origin, quantizer.origin)
        quantizer.shown.subscribe(self._show_found)
        return panel

    def _build_drawer(self) -> QWidget:
        drawer = QWidget()
        self.swatches = Swatches(self.quantizer)
        self.scatter, self.plot = Plot(self.quantizer.scatter), Plot(self.quantizer.chart)
        self.plot.clicked.connect(self._choose_count)
        row = QHBoxLayout(drawer)
        row.setContentsMargins(theme.PADDING, 0, theme.PADDING, theme.GAP)
        row.setSpacing(theme.PADDING)
        for widget, stretch in ((self.swatches, 9), (self.scatter, 5), (self.plot, 7)):
            row.addWidget(widget, stretch)
        return drawer

    def _show_origin(self) -> None:
        origin = self.quantizer.origin.value
        shared = f"Shared by {len(origin.others) + 1} pictures"
        self._origin.setText(f"Using {origin.saved.name}" if origin.saved else shared)
        self._origin_row.setHidden(origin == Origin())
        for name, field in self.form.fields.items():
            field.setEnabled(not origin.saved or name in SAVED_PALETTE_SETTINGS)

    def _show_found(self) -> None:
        if shown := self.quantizer.shown.value:
            for name, value in {"n_colors": len(shown.result.palette), **shown.result.found}.items():
                if isinstance(field := self.form.fields.get(name), NumberField):
                    field.show_automatic(value)

    def _choose_count(self, count: float) -> None:
        if (chart := self.quantizer.chart.value) and chart.x.label == COUNT_LABEL:
            self.quantizer.choices.update(n_colors=max(round(count), 1))

    def _pin(self) -> None:
        dialog = QColorDialog(self.panel)
        dialog.setWindowTitle("Pin a colour")
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.colorSelected.connect(lambda color: self.quantizer.pin(color.name()))
        dialog.open()

    def _compare(self) -> None:
        choices = self.quantizer.choices
        self._dialog = self._dialog or ComparisonDialog(
            self.panel, self.comparison, lambda method, *_: choices.update(method=method)
        )
        self.comparison.start({**choices.values, "pinned": self.quantizer.pinned.value})
        self._dialog.present(self.panel.window() or self.panel, choices.values["method"])
