"""Segment images, track objects through video and export masks.

Names load on first use, so that importing the package is quick.
"""

lazy from segtrack import batch, cluster
lazy from segtrack.boxes import Box
lazy from segtrack.calibration import Calibration
lazy from segtrack.errors import (
    Cancelled,
    FileError,
    InputError,
    MediaChangedError,
    MediaMissingError,
    OutputExistsError,
    SegtrackError,
)
lazy from segtrack.exporters import export
lazy from segtrack.importers import import_masks
lazy from segtrack.mask_edits import fill_holes, grow_mask, remove_specks, shrink_mask
lazy from segtrack.masks import PackedMask
lazy from segtrack.media import Video, open_video, read_image, to_rgb8
lazy from segtrack.motion import Motion, MotionDetector, find_moving_objects
lazy from segtrack.palettes import Quantization, export_palette, quantize, read_palette, shared_palette
lazy from segtrack.project import Project, ProjectObject
lazy from segtrack.segmentation import Segmentation, mean_shift_filter, segment
lazy from segtrack.settings_files import read_settings, write_settings
lazy from segtrack.states import State
lazy from segtrack.tracking import Tracker, track
lazy from segtrack.tracking.detection import track_moving_objects

__all__ = [
    "Box",
    "Calibration",
    "Cancelled",
    "FileError",
    "InputError",
    "MediaChangedError",
    "MediaMissingError",
    "Motion",
    "MotionDetector",
    "OutputExistsError",
    "PackedMask",
    "Project",
    "ProjectObject",
    "Quantization",
    "Segmentation",
    "SegtrackError",
    "State",
    "Tracker",
    "Video",
    "batch",
    "cluster",
    "export",
    "export_palette",
    "fill_holes",
    "find_moving_objects",
    "grow_mask",
    "import_masks",
    "mean_shift_filter",
    "open_video",
    "quantize",
    "read_image",
    "read_palette",
    "read_settings",
    "remove_specks",
    "segment",
    "shared_palette",
    "shrink_mask",
    "to_rgb8",
    "track",
    "track_moving_objects",
    "write_settings",
]
