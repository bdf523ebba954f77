"""Set up .venv and run the workbench. Needs only the Python that .python-version names.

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
VERSION = (ROOT / ".python-version").read_text().strip()


def is_wanted_python(command: "list[str]") -> bool:
    ask = [*command, "-c", "import sys; print('%d.%d' % sys.version_info[:2])"]
    try:
        return subprocess.run(ask, cwd=ROOT, capture_output=True).stdout.split() == [
            VERSION.encode()
        ]
    except OSError:
        return False


def find_python() -> "list[str]":
    """Some libraries have no build for a newer Python, so this may not be the one now running."""
    for command in ([sys.executable], ["python" + VERSION], ["py", "-" + VERSION]):
        if is_wanted_python(command):
            return command
    sys.exit(
        f"The workbench needs Python {VERSION}, and this is {sys.version.split()[0]}. Install "
        f"{VERSION} beside it, from python.org or with `uv python install {VERSION}`, then run "
        "this again."
    )


def environment_is_usable() -> bool:
    return (
        is_wanted_python([str(PYTHON)])
        and subprocess.run([*PIP, "--version"], capture_output=True).returncode == 0
    )


def set_up(command: "list[str]", way_out: str) -> None:
    # Standard output is kept for results, which a caller may be piping.
    if subprocess.run(command, cwd=ROOT, stdout=sys.stderr).returncode:
        sys.exit(f"Set-up failed. {way_out}")


def install() -> None:
    """Install once, and again when the pins change or the checkout moves."""
    names = ("requirements.txt", "pyproject.toml", ".python-version")
    sources = [(ROOT / name).read_bytes() for name in names]
    wanted = hashlib.sha256(b"".join([os.fsencode(ROOT), *sources])).hexdigest()
    stamp = ENVIRONMENT / "installed.txt"
    if PYTHON.exists() and stamp.exists() and stamp.read_text() == wanted:
        return
    if not environment_is_usable():
        set_up(
            [*find_python(), "-m", "venv", "--clear", str(ENVIRONMENT)],
            "Python's venv module is needed: on Debian and Ubuntu, install python3-venv.",
        )
    print("Installing the workbench into .venv. This takes a few minutes, once.", file=sys.stderr)
    set_up(
        [*PIP, "install", "--requirement", "requirements.txt", "--editable", "."],
        "Check pip's message above and your connection to the package index, then run this again.",
    )
    stamp.write_text(wanted)


def main(arguments: "list[str]") -> int:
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
