from .parsing import hex_code as hex_code
from .parsing import parse_colors as parse_colors
from .parsing import read_palette as read_palette
from .quantization import Quantization as Quantization
from .quantization import quantize as quantize
from .quantization import shared_palette as shared_palette
from .writers import PALETTE_FORMATS as PALETTE_FORMATS
from .writers import export_palette as export_palette
