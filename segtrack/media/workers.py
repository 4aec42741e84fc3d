"""Background threads that never keep the program from ending."""

import atexit
import queue
import threading
import weakref
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import Future
from contextlib import closing, suppress
from typing import Any

from segtrack.errors import Cancelled

type Checkpoint = Callable[[], None]
"""Called between steps of long work. It raises `Cancelled` once the work is no longer wanted."""

# How soon a thread that waits on a queue notices that it should stop.
POLL_SECONDS = 0.02

_workers: weakref.WeakSet[Worker[Any]] = weakref.WeakSet()


class Worker[T]:
    """One function, run on a thread of its own."""

    def __init__(self, work: Callable[[Checkpoint], T]) -> None:
        self._stopping = threading.Event()
        self._outcome: Future[T] = Future()
        self._thread = threading.Thread(target=self._run, args=[work], name="segtrack-media", daemon=True)
        self._thread.start()
        _workers.add(self)

    @property
    def done(self) -> bool:
        return self._outcome.done()

    def result(self) -> T:
        """Wait, then return or raise as the function did."""
        return self._outcome.result()

    def stop(self, wait: bool = True) -> None:
        self._stopping.set()
        if wait:
            self._thread.join()

    def _run(self, work: Callable[[Checkpoint], T]) -> None:
        try:
            self._outcome.set_result(work(self._checkpoint))
        except Exception as error:
            self._outcome.set_exception(error)

    def _checkpoint(self) -> None:
        if self._stopping.is_set():
            raise Cancelled("The video was closed.")


class ReadAhead[T]:
    """Runs a generator on a worker, at most `depth` items ahead of the loop that takes them."""

    def __init__(self, produce: Callable[[Checkpoint], Generator[T]], depth: int) -> None:
        self._produce = produce
        self._items: queue.Queue[T] = queue.Queue(depth)
        self.worker = Worker(self._fill)

    def __iter__(self) -> Iterator[T]:
        while not (self.worker.done and self._items.empty()):
            with suppress(queue.Empty):
                yield self._items.get(timeout=POLL_SECONDS)
        self.worker.result()

    def _fill(self, checkpoint: Checkpoint) -> None:
        with closing(self._produce(checkpoint)) as items:
            for item in items:
                while True:
                    checkpoint()
                    with suppress(queue.Full):
                        self._items.put(item, timeout=POLL_SECONDS)
                        break


@atexit.register
def _stop_all() -> None:
    """A daemon thread that is still inside a decoder when Python shuts down can crash it."""
    for worker in list(_workers):
        worker.stop()
