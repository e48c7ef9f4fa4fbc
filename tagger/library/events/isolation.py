"""Loading the towns or parsing a calendar would stall a window even from another thread."""

from collections.abc import Callable
from typing import TypeVar

from tagger.library.catalogue.library import Library
from tagger.library.runtime.workers import Priority

T = TypeVar("T")


def call(library: Library, isolated: bool, function: Callable[..., T], *arguments: object) -> T:
    """In a worker process if `isolated`, as a window asks; the command line spares itself starting one."""
    if isolated:
        return library.workers.submit(Priority.ON_SCREEN, function, *arguments).result()
    return function(*arguments)
