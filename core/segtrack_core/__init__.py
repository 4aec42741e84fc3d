"""Numba kernels for clustering, images and histograms. Arrays in, arrays out."""
