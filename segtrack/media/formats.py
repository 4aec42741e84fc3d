"""The names of the files that segtrack reads. A file's content, not its name, decides how it is read."""

IMAGE_SUFFIXES = (
    *(".png", ".apng", ".jpg", ".jpeg", ".jpe", ".jfif", ".tif", ".tiff", ".webp", ".gif", ".bmp"),
    *(".heic", ".heif", ".hif", ".avif", ".jp2", ".pbm", ".pgm", ".ppm", ".pnm", ".tga"),
)
VIDEO_SUFFIXES = (
    *(".mp4", ".m4v", ".mov", ".mkv", ".webm", ".avi", ".mts", ".m2ts", ".ts", ".mpg", ".mpeg", ".vob"),
    *(".wmv", ".asf", ".flv", ".3gp", ".ogv", ".mxf", ".dv", ".y4m", ".h264", ".h265", ".hevc", ".mjpeg"),
)
