"""Text for a terminal, which a name or a path must not be able to steer."""

import sys

from tagger.library.text.words import displayed

_CONTROL_CHARACTERS = dict.fromkeys([*range(32), *range(127, 160)], " ")


def printable(text: str) -> str:
    return displayed(text).translate(_CONTROL_CHARACTERS)


def say(message: str) -> None:
    print(printable(message), file=sys.stderr)
