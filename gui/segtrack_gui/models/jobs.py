"""Work off the UI thread. A job takes a request and returns a response; only the UI thread touches the models."""

import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any

from segtrack.errors import Cancelled
from segtrack_gui.models.events import Event, Value
from segtrack_gui.models.notices import Notice

type Post = Callable[[Callable[[], object]], object]
"""Has a function called on the UI thread, from any thread, in order."""

UNREAD_MESSAGES = 2
"""How far a job may run ahead of the window. More would smooth out hiccups, and hold more frames in memory."""
PROGRESS_STEP = 0.01
"""Smaller steps are not worth waking the UI thread for."""

# Starting a thread waits until it runs, which takes long while the cores are busy. There are more than jobs ever need.
_threads = ThreadPoolExecutor(256, "segtrack-gui")


class Jobs:
    """All the work that is under way."""

    def __init__(self, post: Post, notice: Value[Notice | None]) -> None:
        self.post = post
        self.notice = notice
        self.running: list[Job] = []
        self.changed = Event()

    def report(self, error: BaseException) -> None:
        self.notice.set(Notice.of_error(error))

    def stop(self) -> None:
        """Cancel what the user can see in progress."""
        for job in self.running[:]:
            if job.title:
                job.worker.cancel()

    def shut_down(self, patience: float) -> bool:
        """Cancel everything, and say whether it all ended within `patience` seconds."""
        running = self.running[:]
        for job in running:
            job.worker.cancel()
        deadline = time.monotonic() + patience
        return all(job.wait(None if job.must_end else max(deadline - time.monotonic(), 0)) for job in running)


class Job:
    """One request. Its function receives it, to report progress and send early results."""

    def __init__(
        self,
        worker: Worker,
        work: Callable[[Job], Any],
        done: Callable[[Any], object],
        failed: Callable[[Exception], object],
        title: str | None,
    ) -> None:
        self.worker = worker
        self.title = title
        self.must_end = worker.must_end
        self.share: float | None = None
        self.cancelled = False
        self._work, self._done, self._failed = work, done, failed
        self._jobs = worker.jobs
        self._room = threading.Semaphore(UNREAD_MESSAGES)
        self._ended = threading.Event()

    def progress(self, share: float) -> None:
        """Called on the job's thread. Raises `Cancelled` once the job is no longer wanted."""
        if self.cancelled:
            raise Cancelled
        if self.share is None or abs(share - self.share) >= PROGRESS_STEP:
            self.share = share
            self._jobs.post(self._jobs.changed.announce)

    def send(self, message: Callable[[], object]) -> None:
        """Called on the job's thread, to have `message` called on the UI thread. Waits if the window lags behind."""
        self._room.acquire()
        if self.cancelled:
            raise Cancelled
        self._jobs.post(partial(self._receive, message))

    def start(self) -> None:
        self._jobs.running.append(self)
        _threads.submit(self._run)

    def cancel(self) -> None:
        self.cancelled = True
        self._room.release()

    def wait(self, seconds: float | None = None) -> bool:
        return self._ended.wait(seconds)

    def _run(self) -> None:
        # Through no variable: an error's traceback holds this frame, and the cycle would keep the job's arrays alive.
        self._jobs.post(partial(self._end, self._respond()))
        self._ended.set()

    def _respond(self) -> Callable[[], object]:
        try:
            return partial(self._done, self._work(self))
        except Exception as error:
            return partial(self._failed, error)

    def _receive(self, message: Callable[[], object]) -> None:
        self._room.release()
        if not self.cancelled:
            message()

    def _end(self, response: Callable[[], object]) -> None:
        self._jobs.running.remove(self)
        self.worker.job_ended(None if self.cancelled else response)


class Worker:
    """Runs one job at a time, and keeps only the newest of those that wait. A cancelled job is never heard from."""

    def __init__(self, jobs: Jobs, *, interrupts: bool = True, must_end: bool = False) -> None:
        """Without `interrupts`, a running job still delivers, so that a stream of requests shows some results.

        With `must_end`, quitting waits for the job to stop, so that it leaves no half-written file.
        """
        self.jobs = jobs
        self.must_end = must_end
        self.changed = Event()
        self.running: Job | None = None
        self._interrupts = interrupts
        self._waiting: Job | None = None

    @property
    def busy(self) -> bool:
        """Whether a response is still to come."""
        return bool(self._waiting or (self.running and not self.running.cancelled))

    def submit[Result](
        self,
        work: Callable[[Job], Result],
        done: Callable[[Result], object] = lambda _: None,
        *,
        failed: Callable[[Exception], object] | None = None,
        title: str | None = None,
    ) -> None:
        """A job with a title shows in the status bar, where the user can stop it."""
        if self.running and self._interrupts:
            self.running.cancel()
        self._waiting = Job(self, work, done, failed or self.jobs.report, title)
        self._advance()

    def cancel(self) -> None:
        self._waiting = None
        if self.running:
            self.running.cancel()
        self._advance()

    def retire(self) -> None:
        """Cancel, and tell the listeners no more: they may be gone by the time the job ends."""
        self.changed = Event()
        self.cancel()

    def job_ended(self, response: Callable[[], object] | None) -> None:
        self.running = None
        try:
            if response:
                response()
        finally:
            self._advance()

    def _advance(self) -> None:
        if self._waiting and not self.running:
            self.running, self._waiting = self._waiting, None
            self.running.start()
        self.changed.announce()
        self.jobs.changed.announce()
