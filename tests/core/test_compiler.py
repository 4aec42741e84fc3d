import os
import shutil
import subprocess
import sys
from pathlib import Path

import segtrack_core
from segtrack.warm_up import warm_up

CALLEE = "from segtrack_core.compiler import inlined\n@inlined\ndef inner():\n    return {}\n"
CALLER = """
from segtrack_core.callee import inner
from segtrack_core.compiler import kernel
@kernel
def outer():
    return inner()
"""


def test_the_cache_is_used_until_an_imported_file_changes(tmp_path):
    package = tmp_path / "segtrack_core"
    package.mkdir()
    for name in "__init__.py", "compiler.py":
        shutil.copy(Path(segtrack_core.__file__).with_name(name), package)
    (package / "caller.py").write_text(CALLER)

    def run(value):
        (package / "callee.py").write_text(CALLEE.format(value))
        program = "from segtrack_core.caller import outer; print(outer(), len(outer.stats.cache_hits))"
        environment = {**os.environ, "PYTHONPATH": str(tmp_path)}
        return subprocess.check_output([sys.executable, "-B", "-c", program], env=environment, text=True).split()

    assert [run(1), run(1), run(2)] == [["1", "0"], ["1", "1"], ["2", "0"]]


def test_cached_kernels_run_without_numba_getting_ready_to_compile():
    warm_up()
    program = "import numba, segtrack.warm_up; numba.core.cpu.CPUContext.refresh = None; segtrack.warm_up.warm_up()"
    assert subprocess.run([sys.executable, "-c", program]).returncode == 0
