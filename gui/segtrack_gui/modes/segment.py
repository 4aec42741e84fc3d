"""See an image beside its regions, click them together into objects, and measure both."""

from collections.abc import Callable

from PyQt6.QtCore import QSignalBlocker
from PyQt6.QtWidgets import QSpinBox, QWidget

from segtrack.segmentation import VIEWS
from segtrack_gui.models.document import Document
from segtrack_gui.models.events import Value, derived, follow
from segtrack_gui.models.files.exporting import Offer
from segtrack_gui.models.files.offers import offer_objects, offer_regions, offer_table
from segtrack_gui.models.labeling.hover import Hover
from segtrack_gui.models.labeling.picker import Picker
from segtrack_gui.models.labeling.tabulator import Tabulator
from segtrack_gui.models.scenes import Highlight
from segtrack_gui.modes.mode import Mode
from segtrack_gui.tools.box import BoxTool, PlainBoxTool
from segtrack_gui.tools.editing import editing_tools
from segtrack_gui.tools.pick import PickTool
from segtrack_gui.tools.polygon import PolygonTool
from segtrack_gui.views.controls import ElidedLabel, action, tool_button
from segtrack_gui.views.labeling.measurement_table import MeasurementTable
from segtrack_gui.views.layouts import row
from segtrack_gui.views.settings_form import Field, SettingsForm, chooser


class SegmentMode(Mode):
    title = "Segment"
    help = "Split the picture into regions, and click them together into objects"

    panel: SettingsForm

    def __init__(self, document: Document, picker: Picker, export: Callable[[list[Offer]], object]) -> None:
        super().__init__()
        self._document, self._export = document, export
        self.segmenter = segmenter = picker.segmenter
        segmenter.work_while(self.active)
        pick = PickTool(document.viewport, picker)
        self.tools = [pick, BoxTool(document.viewport, picker.enclose), PlainBoxTool(document.editing)]
        self.tools += editing_tools(document)
        self.tool = Value(self.tools[0])
        self.scene = segmenter.analysis.scene
        previews = derived(lambda: self.active.value and self.tool.value is pick, self.active, self.tool)
        self.hover = Hover(document, segmenter, previews)
        self.tabulator = Tabulator(document, segmenter, self.active)
        self.table: MeasurementTable | None = None
        self.changes_with(self.scene, self.tool, segmenter.changed, document.playhead.playing, document.selected)
        self.changes_with(self.tabulator.table)
        self.changes_with(*(tool.sketch for tool in self.tools if isinstance(tool, PolygonTool)))
        for highlight in (self.hover.highlight, self.tabulator.highlight):
            highlight.subscribe(self.highlighted.announce)
        self.header = self._build_header()
        self.panel = SettingsForm(segmenter.choices, {"n_regions": self._build_count()})
        self.menus = {"&View": [self.tabulate]}
        follow(self._show_table, self.tabulator.shown)
        follow(lambda: self.tabulate.setEnabled(self.active.value), self.active)

    def placeholder(self) -> str:
        if self.segmenter.busy:
            return "Segmenting…"
        return "Click the picture to segment it." if self._document.playhead.settled else "Pause to see the regions."

    def hint(self) -> str:
        item = self._document.selected.value
        if own := self.tool.value.hint():
            return own
        if isinstance(self.tool.value, BoxTool):
            again = f"A box around “{item.name}” outlines it again, and one elsewhere" if item else "A box"
            return f"{again} makes an object of what it holds. A click selects an object."
        if item:
            return (
                f"Click or scribble to add to “{item.name}”; the right button takes away. "
                "Shift takes exactly the outlined region. N starts a new object."
            )
        return "Click or scribble on something to make it an object. Shift-click takes exactly the outlined region."

    def highlights(self) -> list[Highlight]:
        return [each.value for each in (self.tabulator.highlight, self.hover.highlight) if each.value]

    def can_export(self) -> bool:
        return bool(self.tabulator.table.value or (self.segmenter.current and self._document.project.video.is_still))

    def offers(self) -> list[Offer]:
        cut, table, offers = self.segmenter.current, self.tabulator.table.value, offer_objects(self._document)
        if cut and self._document.project.video.is_still:
            offers.append(offer_regions(self._document, cut.regions))
        if table:
            offers.append(offer_table(self._document, table))
        return offers

    def _summary(self) -> str:
        if current := self.segmenter.current:
            count = current.regions.n_regions
            return f"{count:,} region{'s' * (count != 1)}"
        if self.segmenter.busy:
            return "Preview  ·  working on the full size…" if self.segmenter.shows_draft else "Regions  ·  working…"
        return "Regions  ·  out of date" if self.scene.value else "Regions"

    def _build_header(self) -> QWidget:
        header = QWidget()
        self.summary = ElidedLabel(role="muted")
        follow(lambda: self.summary.setText(self._summary()), self.changed)
        self.views = chooser(VIEWS, self.segmenter.view)
        self.views.setToolTip("How the regions are shown")
        self.tabulate = action(
            header,
            "Ta&ble of measurements",
            lambda: self.tabulator.shown.set(self.tabulate.isChecked()),
            "M",
            icon="mdi6.table",
            help="List the size and colour of each region or object",
        )
        self.tabulate.setIconText("Table")
        self.tabulate.setCheckable(True)
        header.setLayout(row((self.summary, 1), tool_button(self.tabulate, with_text=True), self.views))
        return header

    def _build_count(self) -> Field:
        """Shows how many regions there are, and takes a number in place of the detail."""
        choices, box = self.segmenter.choices, QSpinBox()
        setting = next(each for each in choices.settings if each.name == "n_regions")
        assert setting.limits
        box.setRange(*map(int, setting.limits))
        box.setKeyboardTracking(False)
        box.valueChanged.connect(lambda count: choices.update(n_regions=count))

        def show() -> None:
            # Setting the same number again would wipe out one that is being typed.
            if (count := self.segmenter.count) and count != box.value():
                with QSignalBlocker(box):
                    box.setValue(count)

        self.segmenter.changed.subscribe(show)
        return Field(setting.title, setting.help, box)

    def _show_table(self) -> None:
        if shown := self.tabulator.shown.value:
            self.table = self.table or MeasurementTable(self.tabulator, self._save_table)
        self.tabulate.setChecked(shown)
        self.drawer.set(self.table if shown else None)

    def _save_table(self) -> None:
        if table := self.tabulator.table.value:
            self._export([offer_table(self._document, table)])
