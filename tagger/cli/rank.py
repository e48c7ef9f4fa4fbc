"""The command that ranks people for the rows of a table."""

import sys
from enum import StrEnum
from functools import cache
from pathlib import Path
from typing import Annotated

import typer

from tagger.cli.common import Json
from tagger.cli.terminal import say

commands = typer.Typer()


class Method(StrEnum):
    LEARNED = "learned"
    PROPAGATION = "propagation"
    DIFFUSION = "diffusion"


@commands.command()
def rank(
    path: Annotated[Path, typer.Argument(metavar="TABLE.csv")],
    top: Annotated[int, typer.Option(min=1, help="How many people for each row.")] = 10,
    method: Annotated[Method, typer.Option(case_sensitive=False)] = Method.LEARNED,
    as_json: Json = False,
) -> None:
    """Rank the people who may be missing from each row of a table. It needs no library.

    The columns are item, album, time, order, lat, lon, kind and people, with ; between people. Only item and
    people are needed. The output is CSV: item, rank, person, score.
    """
    from tagger.library.table.ranking import COLUMNS, rank_table
    from tagger.library.table.reading import read_table
    from tagger.library.text.formulas import escape_formula

    table = read_table(path)
    if not table.names:
        say("Nobody is named in the people column, so there is nobody to rank.")
    if not as_json:
        print(",".join(COLUMNS))
    for frame in rank_table(table, method.value, top):
        if not as_json:
            frame[["item", "person"]] = frame[["item", "person"]].map(cache(escape_formula))
            frame.to_csv(sys.stdout, header=False, index=False, float_format="%.5g", lineterminator="\n")
        elif len(frame):
            frame.to_json(sys.stdout, orient="records", lines=True)
