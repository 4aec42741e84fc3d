"""Reducing images to palettes, and reading and writing palettes."""

lazy from segtrack.palettes.parsing import hex_code, parse_colors, read_palette
lazy from segtrack.palettes.quantization import Quantization, quantize, shared_palette
lazy from segtrack.palettes.writers import PALETTE_FORMATS, export_palette

__all__ = [
    "PALETTE_FORMATS",
    "Quantization",
    "export_palette",
    "hex_code",
    "parse_colors",
    "quantize",
    "read_palette",
    "shared_palette",
]
