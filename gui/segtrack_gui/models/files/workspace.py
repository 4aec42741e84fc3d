"""What outlives any one file: the jobs, the notices, the chosen settings, and which work is open."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from segtrack.errors import InputError, MediaChangedError, MediaMissingError
from segtrack_gui.models.choices import Remembered
from segtrack_gui.models.events import Event, Value
from segtrack_gui.models.files.recovery import Leftover, Recovery, claim_leftover
from segtrack_gui.models.files.requests import Act, OpenRequest, Questions
from segtrack_gui.models.jobs import Job, Jobs, Post, Worker
from segtrack_gui.models.library import Library, import_library
from segtrack_gui.models.notices import Notice
lazy from segtrack.image_folders import PutAway, has_projects
lazy from segtrack_gui.models.document import Document
lazy from segtrack_gui.models.files import opening
lazy from segtrack_gui.models.files.opening import Opened, first_readable
lazy from segtrack_gui.models.files.saving import Saver
lazy from segtrack_gui.models.files.work import Work

POLL_SECONDS = 0.02


class Workspace:
    def __init__(self, post: Post, ask: Questions) -> None:
        self.notice: Value[Notice | None] = Value(None)
        self.jobs = Jobs(post, self.notice)
        self.library = Library(self.jobs)
        self.remembered = Remembered()
        self.work: Work | None = None
        self.saver: Saver | None = None
        self.document: Value[Document | None] = Value(None)
        """The image or video of the work that is on the screen."""
        self.changed = Event()
        """Another document is shown, or the work was edited or saved."""
        self.exporter = Worker(self.jobs, must_end=True)
        """Here, so that an export goes on while the user steps through a folder."""
        self.ask = ask
        self._opener = Worker(self.jobs)
        self._stepper = Worker(self.jobs)
        self._heading_for = 0

    @property
    def has_unsaved_work(self) -> bool:
        return bool(self.work and self.work.unsaved)

    @property
    def can_close(self) -> bool:
        """Without a question."""
        return not (self.has_unsaved_work or self.exporter.busy)

    def open(self, path: Path, *, as_images: bool = False) -> None:
        """An image, a video, a project, or a folder of frames or of separate images."""
        self._open(OpenRequest(path, as_images))

    def open_any(self, path: Path) -> None:
        """The same, for when the user has not said what a folder holds."""
        images, frames = partial(self.open, path, as_images=True), partial(self.open, path)

        def look(_: Job) -> bool:
            import_library()
            return has_projects(path)

        if path.is_dir():
            self._opener.submit(
                look, lambda known: images() if known else self.ask.kind_of_folder(path, images, frames)
            )
        else:
            self.open(path)

    def autosave(self) -> None:
        if self.saver:
            self.saver.autosave()

    def offer_leftover(self, none_found: Act = lambda: None) -> None:
        """Offer back the work that a crash interrupted."""

        def offer(leftover: Leftover | None) -> None:
            if leftover is None:
                none_found()
                return
            request = OpenRequest(leftover.origin.path, leftover.origin.is_folder, leftover=leftover)

            def discard() -> None:
                Worker(self.jobs).submit(lambda _: leftover.recovery.discard(), lambda _: self.offer_leftover())

            self.ask.recover(leftover, partial(self._open, request), discard, leftover.recovery.release)

        Worker(self.jobs).submit(lambda _: claim_leftover(), offer)

    def step(self, images: int) -> None:
        """Through a folder. Steps add up while an image is being read."""
        if self.work:
            self.go_to((self._heading_for if self._stepper.busy else self.work.index) + images)

    def go_to(self, index: int, accept_changed: bool = False) -> None:
        work, document = self.work, self.document.value
        if not (work and document):
            return
        self._heading_for = index = min(max(index, 0), len(work.sheets) - 1)
        if index == work.index:
            self._stepper.cancel()
            return

        def failed(error: Exception) -> None:
            self.changed.announce()
            if isinstance(error, MediaChangedError):
                self.ask.changed_media(str(error), partial(self.go_to, index, True), lambda: None)
            else:
                self.jobs.report(error)

        def read(job: Job) -> Opened:
            while not document.settled.wait(POLL_SECONDS):  # Or the last click would be lost.
                job.progress(0)
            # Only the sheet on the screen can change meanwhile, and it is not among these.
            return first_readable(work, lambda index: work.sheets[index].opener(accept_changed), order, job)

        order = range(index, len(work.sheets)) if index > work.index else range(index, -1, -1)
        document.check_settled()
        self.notice.set(None)
        self._stepper.submit(
            read,
            partial(self._show, is_saved=not accept_changed),
            failed=failed,
            title=f"Opening {work.sheets[index].media.name}",
        )

    def close_work(self, then: Act = lambda: None) -> None:
        """Asks first if anything is unsaved."""

        def close() -> None:
            self.close_document()
            then()

        self._unless_unsaved(close, partial(self.close_work, then), lambda: None)

    def close_document(self) -> None:
        self._leave_work()
        self.document.set(None)
        self.changed.announce()

    def _unless_unsaved(self, go_on: Act, after_saving: Act, stay: Act) -> None:
        def stop_exporting() -> None:
            self.exporter.cancel()
            self._unless_unsaved(go_on, after_saving, stay)

        if self.exporter.busy:
            self.ask.still_exporting(stop_exporting, stay)
            return
        if not (self.work and self.saver and self.has_unsaved_work):
            go_on()
            return
        saver = self.saver

        def save() -> None:
            stay()
            saver.save(after_saving)

        self.ask.unsaved(self.work.name, save, go_on, stay)

    def _open(self, request: OpenRequest) -> None:
        """The open work is given up only once the new file has shown that it can be read."""

        def read(job: Job) -> Opened:
            import_library()
            return opening.read(request, job)

        self.notice.set(None)
        self.library.is_in_use = True
        offer, failed = partial(self._offer, request), partial(self._failed, request)
        self._opener.submit(read, offer, failed=failed, title=f"Opening {request.path.name}")

    def _failed(self, request: OpenRequest, error: Exception) -> None:
        give_up = request.leftover.recovery.release if request.leftover else lambda: None
        if isinstance(error, MediaMissingError):
            is_folder = request.as_images or not error.path.suffix
            self.ask.missing_media(error, is_folder, lambda path: self._open(replace(request, media=path)), give_up)
        elif isinstance(error, MediaChangedError):
            self.ask.changed_media(str(error), partial(self._open, replace(request, accept_changed=True)), give_up)
        else:
            give_up()
            self.jobs.report(error)

    def _offer(self, request: OpenRequest, opened: Opened) -> None:
        def stay() -> None:
            if request.leftover:
                request.leftover.recovery.release()
            Worker(self.jobs).submit(lambda _: opened.project.video.close())

        # After saving it is read again, since it may be the very file that was saved.
        self._unless_unsaved(partial(self._begin, request, opened), partial(self._open, request), stay)

    def _begin(self, request: OpenRequest, opened: Opened) -> None:
        self._leave_work()
        self.work = opened.work
        self.work.changed.subscribe(self.changed.announce)
        recovery = request.leftover.recovery if request.leftover else Recovery()
        self.saver = Saver(self.work, self.jobs, self.remembered, self.ask, recovery)
        try:
            self.remembered.restore(opened.project.settings)
        except InputError as error:
            self.notice.set(Notice(f"The settings in {self.work.name} were not restored. {error}"))
        self._enter(opened, is_saved=not request.accept_changed)

    def _show(self, opened: Opened, is_saved: bool) -> None:
        self._leave_sheet()
        self._enter(opened, is_saved)

    def _enter(self, opened: Opened, is_saved: bool) -> None:
        work = opened.work
        work.index = opened.index
        if work.sheet.project:
            work.sheet.project.video = opened.project.video
        else:
            work.sheet.take(opened.project, is_saved=is_saved)
        assert work.sheet.project
        document = Document(work.sheet.project, opened.scene, self.jobs, self.remembered)
        document.changed.subscribe(work.changed.announce)
        if opened.problem:
            self.jobs.report(opened.problem)
        self.document.set(document)
        self.changed.announce()

    def _leave_sheet(self) -> None:
        if document := self.document.value:
            document.close()
            if self.work and self.work.is_folder:
                document.project.video = PutAway(document.project.video)
        self.remembered.shown.clear()

    def _leave_work(self) -> None:
        self._stepper.cancel()
        self.exporter.cancel()
        self._leave_sheet()
        if self.saver:
            self.saver.close()
        self.work = self.saver = None
