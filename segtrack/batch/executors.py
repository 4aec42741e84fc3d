"""Where a batch runs: on this machine's threads, or on a Dask cluster."""

import contextlib
import os
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

lazy from distributed import Client

from segtrack.errors import InputError, SegtrackError

# Each job also spreads its kernels over all cores, so more at once would only take more memory.
_MOST_DEFAULT_JOBS = 8
_QUEUED_ON_CLUSTER = 2000  # Keeps any cluster busy, without burying its scheduler.
_CONNECT_SECONDS, _WORKER_SECONDS = 10, 60


@dataclass(frozen=True)
class Executor:
    submit: Callable[..., Future[Any]]
    """Calls the function with the shared argument, and then with these."""
    depth: int
    """How many calls to submit ahead."""
    is_local: bool


@contextlib.contextmanager
def on_threads(function: Callable[..., Any], shared: Any, jobs: int | None) -> Iterator[Executor]:
    """Kernels and codecs release the GIL, so threads use all cores without each loading Numba as processes would."""
    if jobs is not None and jobs < 1:
        raise InputError(f"The number of jobs must be at least 1, not {jobs}.")
    jobs = jobs or min((os.process_cpu_count() or 1) + 1, _MOST_DEFAULT_JOBS)
    with ThreadPoolExecutor(jobs, "segtrack-batch") as pool:
        yield Executor(lambda *arguments: pool.submit(function, shared, *arguments), 2 * jobs, is_local=True)


@contextlib.contextmanager
def on_cluster(function: Callable[..., Any], shared: Any, address: str) -> Iterator[Executor]:
    if not address.strip():  # Dask would look for one in its own settings.
        raise InputError("The scheduler's address is empty.")
    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except ImportError:
        raise SegtrackError("A scheduler needs Dask: install segtrack[cluster].") from None
    except (OSError, ValueError) as error:
        raise SegtrackError(f"No Dask scheduler answers at {address}.") from error
    with client:
        try:
            client.wait_for_workers(1, timeout=_WORKER_SECONDS)
        except TimeoutError as error:
            raise SegtrackError(f"The scheduler at {address} has no workers.") from error
        # As a task's result it is sent once, and unlike scattered data it outlives the worker that holds it.
        held, executor = client.submit(_itself, shared, pure=False), client.get_executor(pure=False)

        def submit(*arguments: Any) -> Future[Any]:
            if client.status != "running":
                raise SegtrackError(f"The scheduler at {address} was lost; run the batch again to carry on.")
            return executor.submit(function, held, *arguments)

        yield Executor(submit, _QUEUED_ON_CLUSTER, is_local=False)


def _itself(value: Any) -> Any:
    return value
