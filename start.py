"""Set up .venv and run the workbench. Needs only Python 3.11 or later.

python start.py            open the app
python start.py test       run the tests; further arguments go to pytest
python start.py ARGUMENTS  run `workbench ARGUMENTS`
"""

import hashlib
import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
PIP = [str(PYTHON), "-m", "pip", "--disable-pip-version-check"]


def set_up(command: "list[str]", way_out: str) -> None:
    # Standard output is kept for results, which a caller may be piping.
    if subprocess.run(command, cwd=ROOT, stdout=sys.stderr).returncode:
        sys.exit(f"Set-up failed. {way_out}")


def install() -> None:
    """Install once, and again when the pins change or the checkout moves."""
    sources = [(ROOT / name).read_bytes() for name in ("requirements.txt", "pyproject.toml")]
    wanted = hashlib.sha256(b"".join([os.fsencode(ROOT), *sources])).hexdigest()
    stamp = ENVIRONMENT / "installed.txt"
    if PYTHON.exists() and stamp.exists() and stamp.read_text() == wanted:
        return
    print("Installing the workbench into .venv. This takes a few minutes, once.", file=sys.stderr)
    if not PYTHON.exists() or subprocess.run([*PIP, "--version"], capture_output=True).returncode:
        set_up(
            [sys.executable, "-m", "venv", "--clear", str(ENVIRONMENT)],
            "Python's venv module is needed: on Debian and Ubuntu, install python3-venv.",
        )
    set_up(
        [*PIP, "install", "--requirement", "requirements.txt", "--editable", "."],
        "Check pip's message above and your connection to the package index, then run this again.",
    )
    stamp.write_text(wanted)


def main(arguments: "list[str]") -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit(f"The workbench needs Python 3.11 or later, and this is {sys.version.split()[0]}.")
    install()
    folder = None
    command = [str(PYTHON), "-P", "-m", "workbench", *arguments]
    if arguments[:1] == ["test"]:
        folder, command = ROOT, [str(PYTHON), "-m", "pytest", *arguments[1:]]
    if os.name != "nt":
        os.chdir(folder or ".")
        os.execv(command[0], command)  # so that a signal to this process reaches the app
    try:
        return subprocess.run(command, cwd=folder).returncode
    except KeyboardInterrupt:
        return 130


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
