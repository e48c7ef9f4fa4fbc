"""The `tagger` command. Worker processes import this module too, so it loads nothing by itself."""


def main() -> None:
    try:
        from tagger.cli.main import run

        run()
    except KeyboardInterrupt:
        raise SystemExit(130) from None


if __name__ == "__main__":
    main()
