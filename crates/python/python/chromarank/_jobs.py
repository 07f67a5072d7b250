"""Calling the native code so that Ctrl-C still works."""

import os
import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any, TypeVar

from numpy.typing import NDArray

from ._inputs import Samples, names_an_image
from ._native import SERIAL_PIXELS, Job

T = TypeVar("T")

# Up to this many values in an image, a call is too short to be worth interrupting.
_QUICK = 1 << 25
# The same for the samples of any job, and for their values or the bytes of their files.
_FEW_SAMPLES, _FEW_VALUES = 64, 1 << 16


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
    is_small = pixels.shape[0] * pixels.shape[1] <= SERIAL_PIXELS and threads in (None, 1)
    return work(None if is_small else job(threads))


def run_with(samples: Samples, threads: int | None, work: Callable[[Job], T]) -> T:
    """The same for any samples."""
    return work(job(threads)) if _are_few(samples) else run(threads, work)


def _are_few(samples: Samples) -> bool:
    if samples.frame is not None:
        return bool(samples.frame.size <= _FEW_SAMPLES**2)
    if samples.table is not None:
        return len(samples.table) <= _FEW_SAMPLES and samples.table.size <= _FEW_VALUES
    if samples.path is not None or samples.sources or len(samples.images) > _FEW_SAMPLES:
        # A small manifest may list any number of images.
        return names_an_image(samples.path) and _size(samples.path) <= _FEW_VALUES
    sizes = (
        _size(item.path) if item.pixels is None else item.pixels.size for item in samples.images
    )
    return sum(sizes) <= _FEW_VALUES


def _size(path: str | None) -> int:
    return os.path.getsize(path) if path and os.path.isfile(path) else _FEW_VALUES + 1
