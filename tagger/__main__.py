"""The `tagger` command. Worker processes import this module too, so it loads nothing by itself."""


def main() -> None:
    from tagger.cli.main import run

    run()


if __name__ == "__main__":
    main()
