"""Times the chromarank package beside scikit-image."""

import json
import sys
from functools import partial
from pathlib import Path

import numpy as np
from photo import photograph, tiles, with_skimage
from PIL import Image
from skimage.feature import local_binary_pattern
from timing import best

import chromarank


def main() -> None:
    photo = photograph(Path(sys.argv[1]))
    grey, parts = np.asarray(Image.fromarray(photo).convert("L")), tiles(photo)
    describe = partial(chromarank.features, descriptor="pots-rgb", threads=1)
    times = {"ours whole": best(partial(describe, photo))}

    work = "`features`, `pots-rgb`, one call for each 128 x 128 tile"
    times[f"ours {work}"] = best(lambda: [describe(tile) for tile in parts])
    times[f"theirs {work}"] = best(partial(with_skimage, tiles(grey)))

    methods = ("default", "ror", "uniform", "nri_uniform", "var")
    cases = [(8, 1, method) for method in methods] + [(16, 2, "uniform"), (24, 3, "uniform")]
    for case in cases:
        work = f"`local_binary_pattern(grey, {case[0]}, {case[1]}, {case[2]!r})`"
        times[f"ours {work}"] = best(
            partial(chromarank.local_binary_pattern, grey, *case, threads=1)
        )
        times[f"theirs {work}"] = best(partial(local_binary_pattern, grey, *case))
    print(json.dumps(times))


if __name__ == "__main__":
    main()
