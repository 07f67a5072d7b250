"""The clock that all peers are timed with."""

import time
from collections.abc import Callable


def best(work: Callable[[], object]) -> float:
    """Seconds of the fastest run: of at least three, unless they take long."""
    began, times = time.perf_counter(), list[float]()
    while time.perf_counter() - began < (10.0 if len(times) < 3 else 0.3):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)
