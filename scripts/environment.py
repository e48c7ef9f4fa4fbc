"""The checkout's own virtual environment, made on first use with nothing but Python."""

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
HOME = ROOT / ".venv"
PROGRAMS = HOME / ("Scripts" if os.name == "nt" else "bin")
PYTHON = str(PROGRAMS / "python")


def prepare(extra: str = "") -> None:
    """Install the pinned dependencies, unless that was done for this very list."""
    if sys.version_info < (3, 11):  # noqa: UP036 (this runs before pip can check)
        sys.exit("Tagger needs Python 3.11 or later.")
    wanted = b"".join((ROOT / name).read_bytes() for name in ("pyproject.toml", "constraints.txt"))
    receipt = HOME / f"installed-{extra}-{hashlib.sha256(wanted + bytes(ROOT)).hexdigest()[:16]}"
    if receipt.exists():
        return
    print(f"Installing into {HOME}. This happens once.", file=sys.stderr)
    try:
        venv.create(HOME, with_pip=True, symlinks=os.name != "nt")
    except (subprocess.CalledProcessError, SystemExit):
        sys.exit(
            "Python cannot make an environment: on Debian or Ubuntu, run `sudo apt install python3-venv`."
        )
    install = [
        PYTHON,
        "-m",
        "pip",
        "install",
        "--quiet",
        "-c",
        "constraints.txt",
        "-e",
        f".[{extra}]" if extra else ".",
    ]
    if subprocess.call(install, cwd=ROOT):
        sys.exit("The installation failed; pip's reason is above.")
    receipt.touch()
