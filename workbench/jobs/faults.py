"""The workbench's own faults, told apart from bad input, and the log that keeps their tracebacks.

The log may be sent to a developer, so it holds no evidence. An error's message can quote a file's
name or content, and is therefore left out: only its type and the lines of code are kept.
"""

import logging
import platform
import traceback
from contextlib import suppress

from core.errors import InputError
from workbench import __version__
from workbench.storage.home import data_folder

LOG_NAME = "workbench.log"
LOG_BYTES = 2**20

_log = logging.getLogger("workbench")


class Fault(Exception):
    """A bug of the workbench's that is logged already. The message is fit to show."""


def _start_logging() -> None:
    """Send the `workbench` logger to the data folder. The file is made by its first line."""
    from logging.handlers import RotatingFileHandler

    with suppress(InputError):  # with no data folder, logging falls back on standard error
        path = data_folder() / LOG_NAME
        handler = RotatingFileHandler(path, "a", LOG_BYTES, 1, "utf-8", delay=True)
        versions = f"workbench {__version__}, Python {platform.python_version()}"
        handler.setFormatter(logging.Formatter(f"%(asctime)s {versions}: %(message)s"))
        for earlier in _log.handlers:
            earlier.close()
        _log.handlers = [handler]


def log_fault(error: BaseException) -> str:
    """Log an unexpected error, and return what to tell the user."""
    if isinstance(error, Fault):
        return str(error)
    log_trace(trace_of(error))
    return fault_message(error)


def log_trace(trace: str) -> None:
    _start_logging()
    _log.error("%s", trace)


def fault_message(error: BaseException) -> str:
    return (
        f"The workbench ran into a fault of its own ({type(error).__name__}: {error}). "
        f"The traceback is in {LOG_NAME}, in the data folder."
    )


def trace_of(error: BaseException) -> str:
    """The tracebacks of an error and of its causes, without their messages."""
    chain: list[BaseException] = []
    link: BaseException | None = error
    while link is not None and link not in chain:
        chain.append(link)
        link = link.__cause__ or link.__context__
    return "\nwhich led to\n".join(
        "Traceback (most recent call last):\n"
        + "".join(traceback.format_tb(link.__traceback__))
        + type(link).__qualname__
        for link in reversed(chain)
    )
