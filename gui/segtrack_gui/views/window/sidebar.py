"""The tabs of the modes, the chosen mode's panel, and the objects."""

from PyQt6.QtCore import QEvent, QObject, Qt
from PyQt6.QtWidgets import QFrame, QScrollArea, QSizePolicy, QTabBar, QWidget

from segtrack_gui.models.events import Value, follow
from segtrack_gui.modes.mode import Mode
from segtrack_gui.views import theme
from segtrack_gui.views.controls import tooltip
from segtrack_gui.views.layouts import column, holding

WIDTH_IN_CHARACTERS = 40


class Sidebar(QFrame):
    def __init__(self, modes: list[Mode], mode: Value[Mode], objects: QWidget) -> None:
        super().__init__()
        self._modes, self._mode = modes, mode
        self.setObjectName("sidebar")
        self.setFixedWidth(max(WIDTH_IN_CHARACTERS * self.fontMetrics().averageCharWidth(), 290))
        self.tabs = QTabBar()
        self.tabs.setDrawBase(False)
        self.tabs.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        for each in modes:
            self.tabs.setTabToolTip(self.tabs.addTab(each.title), tooltip(each.help))
        panels = holding(column(*(each.panel for each in modes), None, margins=(theme.PADDING,) * 4))
        self._scroller = QScrollArea()
        self._scroller.setWidget(panels)
        self._scroller.setWidgetResizable(True)
        self._scroller.setFrameShape(QFrame.Shape.NoFrame)
        self._scroller.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._scroller.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._scroller.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Expanding)

        self.setLayout(column(self.tabs, (self._scroller, 100), (objects, 1), gap=0))
        follow(self._show, mode)
        panels.installEventFilter(self)
        self.tabs.currentChanged.connect(lambda index: mode.set(modes[index]))

    def eventFilter(self, watched: QObject | None, event: QEvent | None) -> bool:
        if event and event.type() in (QEvent.Type.LayoutRequest, QEvent.Type.Show):
            # The panel gets all the room that it needs and no more. It scrolls only in a very low window.
            self._scroller.setMaximumHeight(self._mode.value.panel.sizeHint().height() + 2 * theme.PADDING + theme.GAP)
        return False

    def _show(self) -> None:
        self.tabs.setCurrentIndex(self._modes.index(self._mode.value))
        for each in self._modes:
            each.panel.setHidden(each is not self._mode.value)
