"""The `tagger` command. Worker processes import this module too, so it loads nothing by itself."""

import sys


def main() -> None:
    try:
        from tagger.cli.main import run

        run()
    except KeyboardInterrupt:
        raise SystemExit(130) from None


def window() -> None:
    """For a shortcut, which gets no console on Windows. Folders that are dropped on it are imported."""
    if sys.argv[1:]:
        sys.argv[1:1] = ["open"]
    main()


if __name__ == "__main__":
    main()
