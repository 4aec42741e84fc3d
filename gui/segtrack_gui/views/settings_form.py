"""A form for any group of settings, built from their declarations."""

import math
from collections.abc import Mapping

from PyQt6.QtCore import QSignalBlocker, Qt
from PyQt6.QtGui import QMouseEvent
from PyQt6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDoubleSpinBox,
    QGridLayout,
    QSlider,
    QStyle,
    QWidget,
)

from segtrack.settings import Setting, choice_title
from segtrack_gui.models.choices import Choices
from segtrack_gui.models.events import Value, derived, follow
from segtrack_gui.views import theme
from segtrack_gui.views.controls import action, label, tool_button, tooltip
from segtrack_gui.views.layouts import Part, column, row

SLIDER_STEPS = 200
FIELD_WIDTH = 140
WIDE_RANGE = 50
"""A slider whose top is this many times its bottom is logarithmic, or its useful end would be a few pixels long."""


def chooser(titles: Mapping[str, str], chosen: Value[str]) -> QComboBox:
    """A drop-down list of `titles` that stays in step with the name in `chosen`."""
    box = QComboBox()
    box.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    for name, title in titles.items():
        box.addItem(title, name)
    follow(lambda: box.setCurrentIndex(box.findData(chosen.value)), chosen)
    box.currentIndexChanged.connect(lambda: chosen.set(box.currentData()))
    return box


class Slider(QSlider):
    """Jumps to a click, where Qt's own would only take a step toward it."""

    def mousePressEvent(self, event: QMouseEvent | None) -> None:
        if event and event.button() == Qt.MouseButton.LeftButton:
            handle = self.minimumSizeHint().width()
            along = round(event.position().x() - handle / 2)
            self.setValue(QStyle.sliderValueFromPosition(self.minimum(), self.maximum(), along, self.width() - handle))
        super().mousePressEvent(event)


class Field(QWidget):
    """A title with its control beside it."""

    def __init__(self, title: str, help: str, control: QWidget) -> None:
        super().__init__()
        self.control = control
        self.setToolTip(tooltip(help))
        control.setAccessibleName(title)
        self.grid = QGridLayout(self)
        self.grid.setContentsMargins(0, 0, 0, 0)
        self.grid.setVerticalSpacing(2)
        if isinstance(control, QCheckBox):
            self.grid.addWidget(control)
        else:
            control.setFixedWidth(FIELD_WIDTH)
            self.grid.addWidget(label(title), 0, 0)
            self.grid.addWidget(control, 0, 1)


class NumberField(Field):
    """A box to type in, a slider, and a tick for None if the setting allows it."""

    def __init__(self, setting: Setting, limits: tuple[float, float], choices: Choices) -> None:
        self.box = QDoubleSpinBox()
        super().__init__(setting.title, setting.help, self.box)
        self._setting, self._choices = setting, choices
        self._low, self._high = limits
        self._logarithmic = self._low > 0 and self._high / self._low >= WIDE_RANGE
        decimals = 0 if setting.kind is int else 1 if self._high > 10 else 2
        self.box.setDecimals(decimals)
        self.box.setSingleStep((1, 0.5, 0.05)[decimals])
        self.box.setRange(*limits)
        self.box.setKeyboardTracking(False)
        self.box.setCorrectionMode(QDoubleSpinBox.CorrectionMode.CorrectToNearestValue)
        self.slider = Slider(Qt.Orientation.Horizontal)
        self.slider.setRange(0, SLIDER_STEPS)
        self.slider.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.none = QCheckBox(setting.none_label or "", self)
        self.grid.addLayout(row((self.slider, 1), self.none, gap=theme.PADDING), 1, 0, 1, 2)
        self.none.setHidden(not setting.none_label)
        self.box.setValue(setting.default or self._low)
        follow(self._show, choices)
        self.slider.valueChanged.connect(lambda step: self.box.setValue(self._value_at(step / SLIDER_STEPS)))
        self.box.valueChanged.connect(self._store)
        self.none.toggled.connect(self._store)

    def show_automatic(self, value: float) -> None:
        """Show what None came to, so that the user can carry on from there."""
        if self.none.isChecked():
            with QSignalBlocker(self.box):
                self.box.setValue(value)
            self._show()

    def _show(self) -> None:
        value = self._choices.values[self._setting.name]
        with QSignalBlocker(self.box), QSignalBlocker(self.slider), QSignalBlocker(self.none):
            self.none.setChecked(value is None)
            self.box.setEnabled(value is not None)
            self.slider.setEnabled(value is not None)
            if value is not None:
                self.box.setValue(value)
            # Moving a slider that is already right would hold it on the spot where whole numbers lie far apart.
            if round(self._value_at(self.slider.value() / SLIDER_STEPS), self.box.decimals()) != self.box.value():
                self.slider.setValue(round(self._share_at(self.box.value()) * SLIDER_STEPS))

    def _store(self) -> None:
        value = None if self.none.isChecked() else self._setting.kind(self.box.value())
        self._choices.update(**{self._setting.name: value})

    def _value_at(self, share: float) -> float:
        low, high = self._low, self._high
        return low * (high / low) ** share if self._logarithmic else low + (high - low) * share

    def _share_at(self, value: float) -> float:
        low, high = self._low, self._high
        return math.log(value / low, high / low) if self._logarithmic else (value - low) / (high - low)


class SettingsForm(QWidget):
    """The common settings, and the rest behind a button. Those that the chosen method ignores are hidden."""

    def __init__(self, choices: Choices, special: Mapping[str, Field] | None = None) -> None:
        """`special` fields take the place of those that would be built."""
        super().__init__()
        self._choices = choices
        # A list with one entry offers no choice.
        offered = [each for each in choices.settings if len(each.choices) != 1]
        self.fields = {each.name: (special or {}).get(each.name) or _field(each, choices) for each in offered}
        self.more = action(self, "More settings", self._show)
        self.more.setCheckable(True)
        self.reset = action(
            self, "Defaults", choices.reset, icon="mdi6.restore", help="Go back to the default settings"
        )
        parts: list[Part] = [self.fields[name] for name in choices.common if name in self.fields]
        if folded := [field for name, field in self.fields.items() if name not in choices.common]:
            fold = tool_button(self.more, with_text=True)
            fold.setProperty("role", "fold")
            parts += [row(fold, None, tool_button(self.reset, with_text=True)), *folded]
        self.setLayout(column(*parts))
        follow(self._show, choices)

    def _show(self) -> None:
        choices, unfolded = self._choices, self.more.isChecked()
        self.more.setIcon(theme.icon("mdi6.chevron-down" if unfolded else "mdi6.chevron-right"))
        self.reset.setEnabled(not choices.are_defaults)
        for setting in choices.settings:
            if field := self.fields.get(setting.name):
                matters = not setting.methods or choices.values["method"] in setting.methods
                field.setVisible(matters and (unfolded or setting.name in choices.common))


def _field(setting: Setting, choices: Choices) -> Field:
    name = setting.name
    if setting.limits:
        return NumberField(setting, setting.limits, choices)
    if setting.choices:
        chosen = derived(lambda: choices.values[name], choices)
        chosen.subscribe(lambda: choices.update(**{name: chosen.value}))
        titles = {choice: choice_title(choice) for choice in setting.choices}
        return Field(setting.title, setting.help, chooser(titles, chosen))
    return Field(setting.title, setting.help, tick_for(setting, choices))


def tick_for(setting: Setting, choices: Choices) -> QCheckBox:
    tick = QCheckBox(setting.title)
    tick.setToolTip(tooltip(setting.help))
    follow(lambda: tick.setChecked(choices.values[setting.name]), choices)
    tick.toggled.connect(lambda ticked: choices.update(**{setting.name: ticked}))
    return tick
