"""The Palette tab's settings, and the other places that a palette can come from."""

from functools import partial

from PyQt6.QtGui import QColor
from PyQt6.QtWidgets import QWidget

from segtrack_gui.models.document import Document
from segtrack_gui.models.events import follow
from segtrack_gui.models.palette.comparison import Comparison
from segtrack_gui.models.palette.quantizer import NOISE, Quantizer, Source
from segtrack_gui.views.controls import ElidedLabel, action, choose_color, outlined_button, tool_button
from segtrack_gui.views.files.file_dialogs import choose_images, choose_palette
from segtrack_gui.views.layouts import column, holding, row
from segtrack_gui.views.palette.comparison_dialog import ComparisonDialog
from segtrack_gui.views.settings_form import NumberField, SettingsForm

SAVED_PALETTE_SETTINGS = ("color_space", "dither")
"""The only ones that matter when the colours are given."""


class PalettePanel(QWidget):
    def __init__(self, document: Document, quantizer: Quantizer) -> None:
        super().__init__()
        self._quantizer = quantizer
        self.comparison = Comparison(document)
        self._dialog: ComparisonDialog | None = None
        self.form = SettingsForm(quantizer.choices)
        self.compare = action(
            self, "Compare…", self._compare, icon="mdi6.view-grid-outline", help="See every method side by side"
        )
        self.pin = action(
            self, "Pin a colour…", self._pin, icon="mdi6.pin-outline", help="Keep a colour of your own in the palette"
        )
        load = partial(choose_palette, self, quantizer.apply_saved)
        self.apply = action(
            self, "Load palette…", load, icon="mdi6.palette-outline", help="Repaint the picture with a saved palette"
        )
        share = partial(choose_images, self, document.project.path.parent, quantizer.share_with)
        self.share = action(
            self, "More images…", share, icon="mdi6.image-multiple-outline", help="Find one palette for several images"
        )
        self.forget = action(
            self, "Use this picture's own palette", partial(quantizer.source.set, Source()), icon="mdi6.close"
        )
        self._source = ElidedLabel(role="heading")
        self._source_row = holding(row((self._source, 1), tool_button(self.forget)))
        buttons = (row(*map(outlined_button, pair)) for pair in ((self.compare, self.pin), (self.apply, self.share)))
        self.setLayout(column(self._source_row, self.form, *buttons))
        follow(self._show_source, quantizer.source)
        quantizer.shown.subscribe(self._show_found)

    def _show_source(self) -> None:
        source = self._quantizer.source.value
        shared = f"Shared by {len(source.others) + 1} pictures"
        self._source.setText(f"Using {source.saved.name}" if source.saved else shared)
        self._source_row.setHidden(source == Source())
        for name, field in self.form.fields.items():
            field.setEnabled(not source.saved or name in SAVED_PALETTE_SETTINGS)

    def _show_found(self) -> None:
        if shown := self._quantizer.shown.value:
            for name, value in {"n_colors": len(shown.result.palette), **shown.result.found}.items():
                if isinstance(field := self.form.fields.get(name), NumberField):
                    field.show_automatic(value)

    def _pin(self) -> None:
        chosen = self._quantizer.chosen.value
        start = QColor(chosen if chosen and chosen != NOISE else "white")
        choose_color(self, "Pin a colour", start, lambda color: self._quantizer.pin(color.name()))

    def _compare(self) -> None:
        choices = self._quantizer.choices
        self._dialog = self._dialog or ComparisonDialog(
            self, self.comparison, lambda method, *_: choices.update(method=method)
        )
        self.comparison.start({**choices.values, "pinned": self._quantizer.pinned.value})
        self._dialog.present(self.window() or self, choices.values["method"])
