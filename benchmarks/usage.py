"""Runs one `workbench` command, and prints its CPU seconds and peak megabytes.

It is a small process of its own, since a child's peak memory starts from its parent's.
"""

import resource
import subprocess
import sys

if __name__ == "__main__":
    command = [sys.executable, "-m", "workbench", *sys.argv[1:]]
    subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    unit = 1 if sys.platform == "darwin" else 1024
    print(used.ru_utime + used.ru_stime, used.ru_maxrss * unit / 1e6)
