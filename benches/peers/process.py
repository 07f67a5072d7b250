"""Times a command, and reads the most memory that it held."""

import json
import resource
import subprocess
import sys

from timing import best

if __name__ == "__main__":
    seconds = best(lambda: subprocess.run(sys.argv[1:], check=True, capture_output=True))
    unit = 1 if sys.platform == "darwin" else 1024
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * unit
    print(json.dumps({"seconds": seconds, "bytes": peak}))
