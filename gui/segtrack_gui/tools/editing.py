"""The tools that work on objects without any analysis of the picture, for any mode to list."""

from segtrack_gui.models.document import Document
from segtrack_gui.tools.brush import BrushTool, EraserTool
from segtrack_gui.tools.polygon import PolygonTool
from segtrack_gui.tools.select import SelectTool
from segtrack_gui.tools.tool import Tool


def editing_tools(document: Document) -> list[Tool]:
    editing = document.editing
    return [BrushTool(editing), EraserTool(editing), PolygonTool(editing), SelectTool(editing)]
