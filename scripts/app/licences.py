"""The licences of everything that the app holds."""

import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterator
from importlib.metadata import Distribution, distribution
from pathlib import Path

from packaging.requirements import Requirement

_NOTICE = re.compile(r"licen[cs]e|copying|notice", re.IGNORECASE)


def write(folder: Path, app: Path, credits: Path) -> None:
    folder.mkdir()
    shutil.copy(credits, folder)
    for package in [*_dependencies("tagger", set()), distribution("pyinstaller")]:  # for its loader
        texts = [
            f"{file}\n\n{file.locate().read_text('utf-8', 'replace')}"
            for file in package.files or []
            if _NOTICE.search(str(file)) and file.suffix not in (".py", ".pyc")
        ]
        (folder / f"{package.name}.txt").write_text("\n\n".join([_summary(package), *texts]), "utf-8")
    homes = (sysconfig.get_path("stdlib"), sys.base_prefix)
    shutil.copy(next(path for home in homes for path in Path(home).glob("LICENSE*")), folder / "Python.txt")
    for name, notice in _of_system_libraries(app):
        shutil.copy(notice, folder / f"{name}.txt")


def _dependencies(name: str, seen: set[str]) -> Iterator[Distribution]:
    for need in map(Requirement, distribution(name).requires or []):
        if need.name not in seen and (not need.marker or need.marker.evaluate({"extra": ""})):
            seen.add(need.name)
            yield distribution(need.name)
            yield from _dependencies(need.name, seen)


def _summary(package: Distribution) -> str:
    """Some wheels only name their licence."""
    fields = ("Name", "Version", "License", "License-Expression", "Home-page", "Project-URL")
    return "\n".join(f"{field}: {value}" for field, value in package.metadata.items() if field in fields)


def _of_system_libraries(app: Path) -> Iterator[tuple[str, Path]]:
    """As Debian and its relatives keep them."""
    if shutil.which("dpkg-query"):
        patterns = [f"*/{path.name}" for path in app.glob("_internal/lib*.so*") if not path.is_symlink()]
        owners = subprocess.run(["dpkg-query", "--search", *patterns], capture_output=True, text=True).stdout
        for name in {line.partition(":")[0] for line in owners.splitlines()}:
            if (notice := Path("/usr/share/doc", name, "copyright")).exists():
                yield name, notice
