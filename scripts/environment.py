"""The checkout's own virtual environment, made on first use with nothing but Python."""

import hashlib
import os
import platform
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
HOME = ROOT / ".venv"
PROGRAMS = HOME / ("Scripts" if os.name == "nt" else "bin")
PYTHON = str(PROGRAMS / "python")

# What every dependency has a wheel for. check_wheels.py holds these to the truth.
PYTHONS = ("3.11", "3.12", "3.13", "3.14")
OLDEST_MACOS = 14
OLDEST_GLIBC = (2, 34)


def check_system() -> None:
    """Anywhere else, pip would compile for an hour, or fail in words that mean nothing to most."""
    is_plain = sys.implementation.name == "cpython" and not sysconfig.get_config_var("Py_GIL_DISABLED")
    if platform.python_version().rpartition(".")[0] not in PYTHONS or not is_plain:
        sys.exit(
            f"Tagger needs the standard build of Python {PYTHONS[0]} to {PYTHONS[-1]}, "
            f"and this is {platform.python_implementation()} {platform.python_version()}."
        )
    if not _has_wheels():
        sys.exit(
            f"Tagger needs a 64-bit Python on Windows x64, on macOS {OLDEST_MACOS} or later with Apple "
            f"silicon, or on Linux x64 with glibc {OLDEST_GLIBC[0]}.{OLDEST_GLIBC[1]} or later, "
            f"and this is {platform.platform()}."
        )


def _has_wheels() -> bool:
    if sys.platform == "darwin":
        return platform.machine() == "arm64" and _numbers(platform.mac_ver()[0]) >= (OLDEST_MACOS,)
    if sys.platform == "linux":
        name, version = platform.libc_ver()
        is_x64 = platform.machine() == "x86_64" and sys.maxsize > 2**32
        return is_x64 and name == "glibc" and _numbers(version) >= OLDEST_GLIBC
    return sysconfig.get_platform() == "win-amd64"


def _numbers(version: str) -> "tuple[int, ...]":
    return tuple(map(int, version.split(".")[:2]))


def prepare(extra: str = "") -> None:
    """Install the pinned dependencies, unless that was done for this very list."""
    check_system()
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
        "--only-binary=:all:",
        "-c",
        "constraints.txt",
        "-e",
        f".[{extra}]" if extra else ".",
    ]
    if subprocess.call(install, cwd=ROOT):
        sys.exit("The installation failed; pip's reason is above.")
    receipt.touch()
