"""The matrices are small: more threads only spin, and change the last digits of a sum."""

import os

ONE_THREAD = {f"{library}_NUM_THREADS": "1" for library in ("OMP", "OPENBLAS", "MKL")}
ONE_THREAD["VECLIB_MAXIMUM_THREADS"] = "1"  # NumPy on macOS uses Accelerate


def use_one_thread() -> None:
    """Call this before NumPy is imported. The user's own settings stand."""
    for name, value in ONE_THREAD.items():
        os.environ.setdefault(name, value)
