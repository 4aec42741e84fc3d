"""What the pointer does in a pane. Tools work in picture coordinates and know no Qt."""
