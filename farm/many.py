"""Skips what is finished, and has the rest baked."""

from collections.abc import Callable, Sequence
from contextlib import closing

from ..addon.errors import Refusal
from ..addon.files import check_destination
from .jobs import Endings, Job


def bake_all(jobs: Sequence[Job], run: Callable[[Sequence[Job]], Endings], force: bool) -> Endings:
    """Yields each as it ends. One that can't be baked stops no other."""
    left = []
    for job in jobs:
        try:
            job.check_source()
            if not force and (done := job.finished()):
                yield job, done | {"status": "skipped"}
                continue
            if not force:
                job.check_out_is_own()
            job.out.parent.mkdir(parents=True, exist_ok=True)
            check_destination(job.out)
            left.append(job)
        except Refusal as refusal:
            yield job, job.report("refused", error=str(refusal))
        except OSError as error:
            yield job, job.report("refused", error=f"{job.out} can't be written: {error.strerror}. Choose another")
    if left:
        with closing(run(left)) as endings:
            yield from endings
