"""Running a command, and turning its error into one sentence."""

import io
import sys

from tagger.cli.launching import launch
from tagger.cli.terminal import say
from tagger.errors import TaggerError
from tagger.library.catalogue.location import default_library


def run() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # a redirected stream would otherwise get Windows' code page
    try:
        if not sys.argv[1:]:  # with nothing to parse, the parser would only add a quarter to the launch
            launch(default_library())
        from tagger.cli.parser import app

        app(prog_name="tagger")
    except TaggerError as error:
        say(str(error))
        sys.exit(1)
    except ImportError as error:
        say(f"A library cannot be loaded, so install Tagger again ({error}).")
        sys.exit(1)
    except OSError as error:
        say(f"{error.filename or 'The output'} cannot be used: {error.strerror}.")
        sys.exit(1)
