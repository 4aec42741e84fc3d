"""The panel, the swatches and the comparison of the Palette tab."""
