"""What lies behind a `Segmentation`: the mean-shift regions and their tree."""
