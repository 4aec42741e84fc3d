"""The calibration, the trails, and the figures of the selected object."""

from PyQt6.QtCore import QLocale, QSignalBlocker, Qt
from PyQt6.QtGui import QValidator
from PyQt6.QtWidgets import QComboBox, QDoubleSpinBox, QGridLayout, QWidget

from segtrack_gui.models.document import Document
from segtrack_gui.models.events import Value, follow
from segtrack_gui.models.video.kinematics import TRAILS, Kinematics
from segtrack_gui.views.controls import ElidedLabel, action, label, tool_button
from segtrack_gui.views.layouts import column, holding, row
from segtrack_gui.views.settings_form import Field, chooser

UNITS = ["m", "cm", "mm", "µm", "nm", "km", "in", "ft", "yd"]
DECIMALS = 6
RATE_HELP = "For slow motion or time lapse: the frames per second at which it was shot. 0 uses the file's own times."


class NumberBox(QDoubleSpinBox):
    """Takes many decimals, after a point or a comma, and shows only those that are needed."""

    def __init__(self, least: float) -> None:
        super().__init__()
        self.setLocale(QLocale.c())
        self.setDecimals(DECIMALS)
        self.setRange(least, 1e9)
        self.setKeyboardTracking(False)
        self.setButtonSymbols(QDoubleSpinBox.ButtonSymbols.NoButtons)
        self.setMinimumWidth(60)

    def textFromValue(self, value: float) -> str:
        return f"{value:.{DECIMALS}f}".rstrip("0").removesuffix(".")

    def validate(self, text: str | None, position: int) -> tuple[QValidator.State, str, int]:
        return super().validate((text or "").replace(",", "."), position)


class MeasurePanel(QWidget):
    def __init__(self, document: Document, kinematics: Kinematics, active: Value[bool]) -> None:
        super().__init__()
        self._document, self._kinematics, self._active = document, kinematics, active
        self.length, self.unit, self.rate = NumberBox(10**-DECIMALS), QComboBox(), NumberBox(0)
        self.unit.addItems(UNITS)
        self.rate.setSpecialValueText("As in the file")
        self.trails = chooser(TRAILS, kinematics.trail)
        self.length.valueChanged.connect(lambda length: kinematics.calibrate(length=length))
        self.unit.currentTextChanged.connect(lambda unit: kinematics.calibrate(unit=unit))
        self.rate.valueChanged.connect(lambda rate: kinematics.calibrate(capture_rate=rate or None))
        for box in (self.length, self.rate):
            box.editingFinished.connect(box.clearFocus)  # So that single keys are shortcuts again.
        self.no_ruler = action(self, "Remove the &ruler", lambda: kinematics.calibrate(line=None), icon="mdi6.close")
        self.no_origin = action(
            self, "Remove the &origin", lambda: kinematics.calibrate(origin=None), icon="mdi6.close"
        )
        self._origin, self._no_line = ElidedLabel(role="muted"), ElidedLabel("None, so in pixels", "muted")
        self._figures = QWidget()
        self.figures = {name: ElidedLabel() for name in ("x", "y", "Speed", "Area")}
        grid = QGridLayout(self._figures)
        grid.setContentsMargins(0, 0, 0, 0)
        for place, (name, value) in enumerate(self.figures.items()):
            grid.addWidget(label(name, "muted"), place % 2, place // 2 * 2)
            grid.addWidget(value, place % 2, place // 2 * 2 + 1)
            grid.setColumnStretch(place // 2 * 2 + 1, 3 + place // 2)
        self._removers = tool_button(self.no_ruler), tool_button(self.no_origin)
        ruler = holding(row((self._no_line, 1), (self.length, 1), (self.unit, 1), gap=4))
        fields = [
            _removable(
                Field("Ruler", "The true length of the line drawn with the Ruler tool.", ruler), self._removers[0]
            ),
            _removable(
                Field("Origin", "Where x and y are 0. Once it is set, y grows upward.", holding(row(self._origin))),
                self._removers[1],
            ),
        ]
        if not document.project.video.is_still:
            fields.append(Field("Capture rate", RATE_HELP, self.rate))
            fields.append(Field("Trails", "How much of each path is drawn on the video.", self.trails))
        self.setLayout(column(*fields, self._figures))
        follow(self._show_calibration, document.changed, active)
        follow(self._show_figures, kinematics.measured, document.selected, document.playhead.scene)

    def ask_for_length(self) -> None:
        self.length.setFocus(Qt.FocusReason.OtherFocusReason)
        self.length.selectAll()

    def _show_calibration(self) -> None:
        calibration = self._document.project.calibration
        with QSignalBlocker(self.length), QSignalBlocker(self.unit), QSignalBlocker(self.rate):
            self.length.setValue(calibration.length)
            self.rate.setValue(calibration.capture_rate or 0)
            if self.unit.findText(calibration.unit) < 0:
                self.unit.addItem(calibration.unit)
            self.unit.setCurrentText(calibration.unit)
        self._no_line.setHidden(bool(calibration.line))
        for widget in (self.length, self.unit):
            widget.setHidden(not calibration.line)
        self._origin.setText("Pixel {:.0f}, {:.0f}".format(*calibration.origin) if calibration.origin else "Top left")
        self._removers[0].setHidden(not calibration.line)
        self._removers[1].setHidden(not calibration.origin)
        self.no_ruler.setEnabled(bool(calibration.line) and self._active.value)
        self.no_origin.setEnabled(bool(calibration.origin) and self._active.value)

    def _show_figures(self) -> None:
        if self._active.value:
            figures = self._kinematics.figures()
            for name, value in self.figures.items():
                value.setText(figures.get(name, "\N{EN DASH}"))


def _removable(field: Field, button: QWidget) -> Field:
    """The button goes just before the control, which so stays in line with the others."""
    field.setFixedHeight(button.sizeHint().height())
    field.grid.setColumnStretch(0, 1)
    field.grid.addWidget(button, 0, 0, Qt.AlignmentFlag.AlignRight)
    return field
