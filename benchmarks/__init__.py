"""Times every feature. docs/speed.md has the command and the results."""

from workbench.jobs.threads import use_one_thread

use_one_thread()  # as the commands do, and before any benchmark imports NumPy
