"""Running one task on many files, here or on a Dask cluster. docs/commands.md describes the behaviour."""

lazy from segtrack.batch.box_tables import read_box_table
lazy from segtrack.batch.image_tasks import QuantizeTask, SegmentTask
lazy from segtrack.batch.mask_files import read_mask_starts
lazy from segtrack.batch.reports import Outcome, Report
lazy from segtrack.batch.runs import run_batch
lazy from segtrack.batch.tasks import Task
lazy from segtrack.batch.track_task import Start, TrackTask

__all__ = [
    "Outcome",
    "QuantizeTask",
    "Report",
    "SegmentTask",
    "Start",
    "Task",
    "TrackTask",
    "read_box_table",
    "read_mask_starts",
    "run_batch",
]
