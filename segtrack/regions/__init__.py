"""What lies behind a `Segmentation`: the region tree, selection, views and measurements."""
