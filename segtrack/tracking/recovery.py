"""The search for an object that is lost or in doubt. It is spread over frames, and each takes bounded time."""

from collections import deque
from collections.abc import Iterator
from itertools import cycle, islice

import numpy as np
from numpy.typing import NDArray

from segtrack.boxes import Box
from segtrack.tracking.appearance import Appearance, Sighting
from segtrack.tracking.backdrop import Backdrop
from segtrack.tracking.geometry import apart, scaled
from segtrack.tracking.look_alikes import LookAlikes
from segtrack.tracking.search import search_wide, widened_reach

# Away from the last place it takes this much more evidence: in full from NEARBY object sizes, plus WANDERING a frame.
FAR_DOUBT = 0.1
NEARBY = 2.0
WANDERING = 0.3
# The nearest so many windows are swept over and over, since most objects come back close by.
NEIGHBORHOOD = 24
# The windows of those, and of the rest of the frame, in each turn. More find the object sooner, and cost time.
NEAR_WINDOWS = 4
DISTANT_WINDOWS = 3
# A place of the right colour that is not the object is passed over for this many frames, so that others get a turn.
PASSED_OVER = 3
# Below this evidence, the best place is not worth a closer look.
HOPELESS = 0.3
# A lost object may come back nearer or further away. One of these factors is tried in each frame.
ZOOMS = 1.3, 1 / 1.3, 1.3**2, 1 / 1.3**2


class Recovery:
    def __init__(
        self,
        appearance: Appearance,
        look_alikes: LookAlikes,
        last: Box,
        shape: tuple[int, ...],
        backdrop: Backdrop | None = None,
    ) -> None:
        self.appearance, self.look_alikes = appearance, look_alikes
        self._last, self._backdrop = last, backdrop
        self._near = cycle([*islice(appearance.sweep(last, shape), NEIGHBORHOOD), last])
        self._distant: Iterator[Box] = iter(())
        self._tried: deque[Box] = deque(maxlen=PASSED_OVER)
        self._turn = 0

    def find(self, frame: NDArray[np.uint8], needed: float, taken: Box | None = None) -> Sighting | None:
        """Search on in the next frame, for a sighting with the evidence that is `needed` near the last place."""
        look, others = self.appearance.look, self.look_alikes.boxes + ([taken] if taken else [])
        turn, self._turn = self._turn, self._turn + 1
        reach = widened_reach(self._last, turn)
        self._tried.append(search_wide(self.appearance.colors, frame, self._last, reach, turn, [*others, *self._tried]))
        guesses = [self._tried[-1], *islice(self._near, NEAR_WINDOWS)]
        if turn:
            guesses += self._next_distant(frame.shape)
        best = max((look(frame, guess, others) for guess in guesses), key=lambda sighting: sighting.evidence)
        if best.evidence < HOPELESS:
            return None
        best = look(frame, best.box, others)
        if turn:
            zoom = ZOOMS[turn % len(ZOOMS)]
            best = max(best, look(frame, scaled(best.box, zoom, zoom), others), key=lambda sighting: sighting.evidence)
        needed += FAR_DOUBT * min(apart(best.box, self._last) / (NEARBY + WANDERING * turn), 1)
        if self._backdrop and best.evidence > needed:
            needed += self._backdrop.doubt(self.appearance, best.box)
        return best if best.evidence > needed and not self.look_alikes.explain(best) else None

    def _next_distant(self, shape: tuple[int, ...]) -> list[Box]:
        if guesses := list(islice(self._distant, DISTANT_WINDOWS)):
            return guesses
        self._distant = islice(self.appearance.sweep(self._last, shape), NEIGHBORHOOD, None)
        return list(islice(self._distant, DISTANT_WINDOWS))
