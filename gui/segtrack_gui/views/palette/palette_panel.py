"""The Palette tab's settings, and the other places that a palette can come from."""

from functools import partial

from PyQt6.QtGui import QColor
from PyQt6.QtWidgets import QWidget

from segtrack_gui.models.document import Document
from segtrack_gui.models.events import follow
from segtrack_gui.models.palette.comparison import Comparison
from segtrack_gui.models.palette.quantizer import NOISE, Origin, Quantizer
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
            self, "Use this picture's own palette", partial(quantizer.origin.set, Origin()), icon="mdi6.close"
        )
        self._origin = ElidedLabel(role="heading")
        self._origin_row = holding(row((self._origin, 1), tool_button(self.forget)))
        buttons = (row(*map(outlined_button, pair)) for pair in ((self.compare, self.pin), (self.apply, self.share)))
        self.setLayout(column(self._origin_row, self.form, *buttons))
        follow(self._show_origin, quantizer.origin)
        quantizer.shown.subscribe(self._show_found)

    def _show_origin(self) -> None:
        origin = self._quantizer.origin.value
        shared = f"Shared by {len(origin.others) + 1} pictures"
        self._origin.setText(f"Using {origin.saved.name}" if origin.saved else shared)
        self._origin_row.setHidden(origin == Origin())
        for name, field in self.form.fields.items():
            field.setEnabled(not origin.saved or name in SAVED_PALETTE_SETTINGS)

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
