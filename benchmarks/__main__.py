"""Measure segtrack beside its peers, and print the figures as Markdown. See docs/benchmarks.md."""

import argparse
import os
import platform
import re
import sys
import tempfile
from functools import partial
from importlib.metadata import distributions
from pathlib import Path

from benchmarks import clustering, commands, exports, memory, motion, palettes, reading, segmentation, tracking
from benchmarks.data_sets import Data, MissingData
from benchmarks.timing import timed

BENCHMARKS = {
    "filter": segmentation.filtering,
    "regions": segmentation.regions,
    "selection": segmentation.selection,
    "palettes": palettes.palettes,
    "clustering": clustering.clustering,
    "boxes": tracking.boxes,
    "lost": tracking.lost,
    "masks": tracking.masks,
    "motion": motion.motion,
    "large-photo": memory.large_photo,
    "long-run": memory.long_run,
    "start-up": commands.start_up,
    "batch": commands.batch,
    "video": commands.video,
    "window": commands.window,
    "reading": reading.reading,
    "exports": exports.exports,
}
ON_REQUEST = "reading", "exports"
PACKAGES = "segtrack|numba|numpy|scipy|av|opencv.*|scikit.*|faiss.*|imagequant"


def describe_machine() -> str:
    details = Path("/proc/cpuinfo").read_text() if sys.platform == "linux" else ""
    name = re.search(r"model name\s*: (.*)", details)
    vectors = [flag for flag in ("avx2", "avx512f", "asimd") if flag in details.split()]
    hardware = [name[1] if name else platform.processor(), f"{os.process_cpu_count()} cores", *vectors]
    versions = sorted({f"{each.name} {each.version}" for each in distributions() if re.fullmatch(PACKAGES, each.name)})
    return f"{', '.join(hardware)}; {platform.system()}; Python {platform.python_version()}.\n{', '.join(versions)}."


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    parser.add_argument("folder", type=Path, help="holds the data sets")
    parser.add_argument("names", nargs="*", metavar="name", help=f"any of {', '.join(BENCHMARKS)}")
    parser.add_argument("--quick", action="store_true", help="a few small inputs, to see that it all runs")
    arguments = parser.parse_intermixed_args()
    if not arguments.folder.is_dir():
        parser.error(f"{arguments.folder} is not a folder")
    if unknown := [name for name in arguments.names if name not in BENCHMARKS]:
        parser.error(f"{unknown[0]} is not one of {', '.join(BENCHMARKS)}")

    print(describe_machine(), end="\n\n")
    if arguments.quick:
        print("A quick run: these figures do not compare with the published ones.", end="\n\n")
    with tempfile.TemporaryDirectory() as scratch:
        data = Data(arguments.folder, Path(scratch), arguments.quick)
        for name in arguments.names or [name for name in BENCHMARKS if name not in ON_REQUEST]:
            print(f"## {name}\n", flush=True)
            try:
                print(f"{name} took {timed(partial(BENCHMARKS[name], data))[1]:.0f} s.\n", file=sys.stderr)
            except MissingData as missing:
                print(f"Skipped: {missing}\n")


if __name__ == "__main__":
    main()
