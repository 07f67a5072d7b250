"""Calling the native code so that Ctrl-C still works."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any, TypeVar

from numpy.typing import NDArray

from ._native import Job

T = TypeVar("T")

# Up to this many pixels, the native code uses no other thread and is over in a moment.
_SMALL = 1 << 18
# Up to this many values, a call is too short to be worth interrupting.
_QUICK = 1 << 25


def job(threads: int | None) -> Job:
    if threads is not None and not 1 <= threads <= 1024:
        raise ValueError(f"threads must be None or 1 to 1024, not {threads}")
    return Job(threads or 0)


def run(threads: int | None, work: Callable[[Job], T]) -> T:
    """Wait for ``work`` on another thread, since Python sees signals only between its own steps."""
    own, result = job(threads), Future[T]()

    def call() -> None:
        try:
            result.set_result(work(own))
        except BaseException as error:
            result.set_exception(error)

    worker = threading.Thread(target=call, daemon=True)
    try:
        worker.start()
        while worker.is_alive():
            worker.join(0.1)
        return result.result()
    finally:
        own.cancel()


def run_on(pixels: NDArray[Any], threads: int | None, work: Callable[[Job | None], T]) -> T:
    """The same for one image, with no more ceremony than its size deserves."""
    if pixels.size > _QUICK:
        return run(threads, work)
    is_small = pixels.shape[0] * pixels.shape[1] <= _SMALL and threads in (None, 1)
    return work(None if is_small else job(threads))
