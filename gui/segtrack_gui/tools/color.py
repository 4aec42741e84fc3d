"""Click a colour in the picture."""

from segtrack_gui.models.palette.quantizer import Quantizer
from segtrack_gui.models.viewport import Viewport
from segtrack_gui.tools.tool import Press, Tool


class ColorTool(Tool):
    title = "Colour"
    icon = "mdi6.eyedropper"
    key = "I"
    help = "Click the picture to highlight a colour of its palette. Shift pins the colour of the very pixel"

    def __init__(self, viewport: Viewport, quantizer: Quantizer) -> None:
        super().__init__()
        self._viewport = viewport
        self._quantizer = quantizer

    def press(self, press: Press) -> None:
        pixel = None if press.removes else self._viewport.pixel_at(press.point)
        if pixel and press.exact:
            self._quantizer.pin(self._quantizer.color_at(pixel))
        else:
            self._quantizer.choose_at(pixel)
