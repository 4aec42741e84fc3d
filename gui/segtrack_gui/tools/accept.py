"""Click one of the moving objects that were found."""

from segtrack_gui.models.video.moving_objects import MovingObjects
from segtrack_gui.tools.tool import Press, Tool


class AcceptTool(Tool):
    """It has no button, since it is in use for exactly as long as there is an offer."""

    def __init__(self, moving: MovingObjects) -> None:
        super().__init__()
        self._moving = moving

    def hint(self) -> str:
        return "Click an outline to make it an object, or add them all. Esc dismisses the rest."

    def press(self, press: Press) -> None:
        if not press.removes:
            self._moving.accept_at(press.point)

    def abandon(self) -> None:
        self._moving.dismiss()
        super().abandon()
