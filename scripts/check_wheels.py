"""Resolve the pinned dependencies, and see that each has a wheel for every claimed system and Python."""

import itertools
import subprocess
import sys
import tomllib

from environment import OLDEST_GLIBC, OLDEST_MACOS, PYTHONS, ROOT
from packaging import tags
from packaging.markers import Marker
from packaging.utils import parse_wheel_filename

# By sys.platform: platform.system(), platform.machine(), and the wheels that it takes.
SYSTEMS = {
    "win32": ("Windows", "AMD64", ["win_amd64"]),
    "darwin": ("Darwin", "arm64", list(tags.mac_platforms((OLDEST_MACOS, 0), "arm64"))),
    "linux": (
        "Linux",
        "x86_64",
        [
            *(f"manylinux_2_{minor}_x86_64" for minor in range(5, OLDEST_GLIBC[1] + 1)),
            *(f"manylinux{year}_x86_64" for year in (1, 2010, 2014)),
        ],
    ),
}


def resolve() -> list[dict]:
    """Once for all systems, which takes a tenth of the time of once for each."""
    command = "uv pip compile pyproject.toml --constraints constraints.txt --all-extras --universal --quiet"
    options = f"--python-version {PYTHONS[0]} --format pylock.toml --system-certs"
    lock = subprocess.check_output([sys.executable, "-m", *command.split(), *options.split()], cwd=ROOT)
    return tomllib.loads(lock.decode())["packages"]


def without_wheel(packages: list[dict], system: str, python: str) -> list[str]:
    name, machine, platforms = SYSTEMS[system]
    there = {"sys_platform": system, "platform_system": name, "platform_machine": machine}
    there |= {"python_version": python, "python_full_version": f"{python}.0"}
    there["os_name"] = "nt" if system == "win32" else "posix"
    version, abi = tuple(map(int, python.split("."))), f"cp{python.replace('.', '')}"
    taken = {*tags.cpython_tags(version, [abi], platforms), *tags.compatible_tags(version, abi, platforms)}
    return [
        f"{package['name']} {package['version']}"
        for package in packages
        if "marker" not in package or Marker(package["marker"]).evaluate(there)
        if not any(taken & _tags_of(wheel["url"]) for wheel in package.get("wheels", []))
    ]


def _tags_of(address: str) -> frozenset[tags.Tag]:
    return parse_wheel_filename(address.rpartition("/")[2])[3]


if __name__ == "__main__":
    packages = resolve()
    if complaints := [
        f"{package} has no wheel for Python {python} on {system}."
        for system, python in itertools.product(SYSTEMS, PYTHONS)
        for package in without_wheel(packages, system, python)
    ]:
        sys.exit("\n".join(complaints))
    print(
        f"All {len(packages)} packages have wheels for {', '.join(SYSTEMS)} on Python {', '.join(PYTHONS)}."
    )
