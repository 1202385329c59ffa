"""Runs jobs on a Dask cluster whose workers have Personae, and see the files under the same paths."""

from collections.abc import Callable, Sequence

from ..addon.errors import Refusal
from .jobs import Endings, Job
from .local import run_one

PATIENCE = 20  # seconds for the scheduler to answer


def run(jobs: Sequence[Job], address: str, warn: Callable[[str], None]) -> Endings:
    """Yields each as it ends. The scheduler gives a dead worker's jobs to another."""
    try:
        from distributed import Client, as_completed
    except ImportError as error:
        raise Refusal('A cluster needs Dask. Install Personae with its extra: pip install ".[cluster]"') from error
    try:
        client = Client(address, timeout=PATIENCE, set_as_default=False)
    except (OSError, ValueError) as error:
        raise Refusal(f"No Dask scheduler answers at {address}. Start one with `dask scheduler`") from error
    with client:
        if not client.nthreads():
            warn(f"The cluster at {address} has no worker yet. Waiting for one")
        futures = {client.submit(run_one, job, pure=False): job for job in jobs}
        for future in as_completed(futures, loop=client.loop):
            job = futures[future]
            if future.status == "finished":
                yield job, future.result()
            else:
                cause = repr(future.exception()) if future.status == "error" else "The cluster dropped it"
                yield job, job.report("failed", error=cause)
