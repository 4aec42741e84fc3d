"""Real processes, stopped and killed while they work."""

import contextlib
import json
import signal
import subprocess
import sys
import time

import pytest

from batch_files import contents, save_picture
from segtrack.batch import SegmentTask, run_batch

COUNT = 40
SEGTRACK = [sys.executable, "-c", "from segtrack.commands import main; main()"]


@pytest.fixture(scope="module")
def pictures(tmp_path_factory):
    """A folder of inputs, and what an undisturbed local run makes of them."""
    root = tmp_path_factory.mktemp("pictures")
    for seed in range(COUNT):
        save_picture(root / f"in/{seed}.png", seed, (150, 200))
    assert run_batch(SegmentTask(["labels", "coco"]), [root / "in"], root / "out").counts["done"] == COUNT
    return root / "in", contents(root / "out")


@contextlib.contextmanager
def started(*words, **options):
    with subprocess.Popen(list(map(str, words)), stdout=subprocess.PIPE, **options) as process:
        try:
            yield process
        finally:
            process.kill()


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)


def segmenting(inputs, out, *words):
    return started(
        *SEGTRACK, "segment", inputs.name, "-f", "labels", "-f", "coco", "-o", out, "--json", *words, cwd=inputs.parent
    )


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
@pytest.mark.parametrize("name", ["SIGINT", "SIGKILL"])
def test_a_stopped_batch_is_finished_by_the_next_run(tmp_path, pictures, name):
    inputs, expected = pictures
    with segmenting(inputs, tmp_path) as process:
        wait_until(lambda: len(list(tmp_path.glob("coco/*/images"))) >= 5)
        process.send_signal(getattr(signal, name))
        printed = process.communicate()[0]
    if name == "SIGINT":
        assert (process.returncode, json.loads(printed)["stopped"]) == (130, True)
    counts = run_batch(SegmentTask(["labels", "coco"]), [inputs], tmp_path).counts
    assert 5 <= counts["skipped"] == COUNT - counts["done"] < COUNT
    assert contents(tmp_path) == expected


def test_a_cluster_that_loses_a_worker_writes_what_a_local_run_does(tmp_path, pictures):
    distributed = pytest.importorskip("distributed")
    (inputs, expected), out = pictures, tmp_path / "out"
    loopback = {"host": "127.0.0.1", "scheduler_port": 0, "dashboard_address": None}
    worker = (
        "import asyncio, sys, distributed\n"
        "async def serve():\n"
        "    async with distributed.Worker(sys.argv[1], host='127.0.0.1', nthreads=1, dashboard=False,\n"
        "            dashboard_address='127.0.0.1:0', local_directory='.') as worker:\n"
        "        await worker.finished()\n"
        "asyncio.run(serve())"
    )
    loopback["scheduler_kwargs"] = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
    with contextlib.ExitStack() as stack:
        cluster = stack.enter_context(distributed.LocalCluster(n_workers=0, **loopback))
        address = cluster.scheduler_address
        victim, _ = (stack.enter_context(started(sys.executable, "-c", worker, address, cwd=tmp_path)) for _ in "ab")
        wait_until(lambda: len(cluster.scheduler.workers) == 2)
        process = stack.enter_context(segmenting(inputs, out, "--scheduler", address))
        wait_until(lambda: len(list(out.glob("*.png"))) >= 5 or process.poll() is not None)
        victim.kill()
        assert len(list(out.glob("*.png"))) < COUNT
        counts = json.loads(process.communicate(timeout=120)[0])["counts"]
    assert (process.returncode, counts["done"] + counts["skipped"]) == (0, COUNT)
    assert contents(out) == expected
