"""Reading images and videos. The heavy decoders load only when a file needs them."""

from segtrack.media.depth import to_rgb8
from segtrack.media.formats import IMAGE_SUFFIXES, VIDEO_SUFFIXES
from segtrack.media.images import read_image
from segtrack.media.video import Video, open_video

__all__ = ["IMAGE_SUFFIXES", "VIDEO_SUFFIXES", "Video", "open_video", "read_image", "to_rgb8"]
