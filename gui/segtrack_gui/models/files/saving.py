"""Saving one piece of work where the user wants it, and copying what is unsaved to where a crash cannot reach it."""

import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from segtrack.image_folders import PROJECTS_FOLDER
from segtrack.project import Project
from segtrack_gui.models.choices import Remembered
from segtrack_gui.models.files.recovery import Origin, Recovery
from segtrack_gui.models.files.requests import Act, Questions
from segtrack_gui.models.files.work import Sheet, Work
from segtrack_gui.models.jobs import Job, Jobs, Worker
from segtrack_gui.models.notices import Notice

AUTOSAVE_REST = 20
"""An autosave is followed by a rest this many times as long. Less would slow the work on a very large project."""
LONGEST_REST_SECONDS = 30


class Saver:
    def __init__(self, work: Work, jobs: Jobs, remembered: Remembered, ask: Questions, recovery: Recovery) -> None:
        self._work, self._jobs, self._remembered, self._ask, self._recovery = work, jobs, remembered, ask, recovery
        self._saver = Worker(jobs, interrupts=False, must_end=True)
        self._autosaver = Worker(jobs, interrupts=False, must_end=True)
        self._copied: tuple[Path | None, list[Sheet]] = work.file, work.unsaved
        self._rested_at = 0.0
        self._has_warned = False

    def save(self, then: Act = lambda: None) -> None:
        if self._work.file:
            self._write(self._work.file, then)
        else:
            self.save_as(then)

    def save_as(self, then: Act = lambda: None) -> None:
        def chosen(given: Path) -> None:
            work, target = self._work, self._work.completed(given.absolute())
            # The dialog has asked about the name that it was given, and no other.
            files = [] if target == work.file else [work.file_of(sheet, target) for sheet in self._due(target)]
            if taken := next((file for file in files if file != given and file.exists()), None):
                self._ask.replace(f"{taken} already exists.", partial(self._write, target, then))
            else:
                self._write(target, then)

        self._ask.where_to_save(self._work, chosen)

    def autosave(self) -> None:
        """Call this every so often."""
        if time.monotonic() >= self._rested_at and not self._autosaver.busy:
            self._copy()

    def close(self) -> None:
        """The work is saved, or was given up."""
        self._autosaver.retire()
        Worker(self._jobs, must_end=True).submit(lambda _: self._recovery.discard())

    def _due(self, target: Path) -> list[Sheet]:
        work = self._work
        if not work.is_folder:
            return work.sheets
        return [
            each for each in work.sheets if each.is_unsaved or each.stored not in (None, work.file_of(each, target))
        ]

    def _snapshot(self, sheet: Sheet) -> Project:
        assert sheet.project
        project = sheet.project.snapshot()
        project.settings |= self._remembered.for_project()
        return project

    def _write(self, target: Path, then: Act) -> None:
        work, due = self._work, self._due(target)
        positions = [sheet.position for sheet in due]
        writes = [partial(self._writer(sheet), work.file_of(sheet, target)) for sheet in due]

        def write(job: Job) -> None:
            for done, each in enumerate(writes):
                job.progress(done / len(writes))
                each()

        def written(_: None) -> None:
            for sheet, position in zip(due, positions, strict=True):
                sheet.stored, sheet.saved, sheet.autosaved = work.file_of(sheet, target), position, None
            work.file = target
            if due and target == work.path / PROJECTS_FOLDER:  # The user was not asked where.
                self._jobs.notice.set(Notice(f"Saved in {target}", is_problem=False, folder=target))
            work.changed.announce()
            self._copy()
            then()

        self._jobs.notice.set(None)
        self._saver.submit(write, written, title="Saving")

    def _writer(self, sheet: Sheet) -> Callable[[Path], None]:
        if sheet.project:
            return self._snapshot(sheet).save
        open_project = sheet.opener()

        def copy(path: Path) -> None:
            project = open_project()
            with project.video:
                project.save(path)

        return copy

    def _copy(self) -> None:
        work, unsaved, start = self._work, self._work.unsaved, time.monotonic()
        positions = {sheet: sheet.position for sheet in unsaved if sheet.position != sheet.autosaved}
        state = work.file, unsaved
        if not positions and state == self._copied and not self._autosaver.busy:
            return
        origin = Origin(work.path, work.file, work.is_folder)
        changed = {sheet.media: self._snapshot(sheet) for sheet in positions}

        def copied(error: Exception | None) -> None:
            self._rested_at = time.monotonic() + min(AUTOSAVE_REST * (time.monotonic() - start), LONGEST_REST_SECONDS)
            if error is None:
                for sheet in set(self._copied[1]) - set(unsaved):
                    sheet.autosaved = None  # Its copy is gone, and redo may bring the same position back.
                self._copied = state
                for sheet, position in positions.items():
                    sheet.autosaved = position
            elif not self._has_warned:
                self._has_warned = True
                self._jobs.notice.set(Notice(f"Autosave is not working, so save often. {Notice.of_error(error).text}"))

        media = [sheet.media for sheet in unsaved]
        self._autosaver.submit(lambda _: self._recovery.write(origin, changed, media), copied, failed=copied)
