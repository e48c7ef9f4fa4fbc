"""The command that ranks people for the rows of a table."""

import csv
import json
import sys
from enum import StrEnum
from functools import cache
from pathlib import Path
from typing import Annotated

import typer

from tagger.cli.common import Json, say

commands = typer.Typer()
_COLUMNS = ("item", "rank", "person", "score")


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
    from tagger.library.table.formulas import harmless
    from tagger.library.table.ranking import rank_table
    from tagger.library.table.reading import read_table

    table = read_table(path)
    if not table.names:
        say("Nobody is named in the people column, so there is nobody to rank.")
    ranked = rank_table(table, method.value, top)
    if as_json:
        sys.stdout.writelines(json.dumps(dict(zip(_COLUMNS, row, strict=True))) + "\n" for row in ranked)
        return
    safe = cache(harmless)
    writer = csv.writer(sys.stdout, lineterminator="\n")
    writer.writerow(_COLUMNS)
    writer.writerows(
        (safe(item), place, safe(person), f"{score:.5g}") for item, place, person, score in ranked
    )
