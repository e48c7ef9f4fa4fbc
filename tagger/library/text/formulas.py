"""Keeps people's text from running as a formula when a spreadsheet opens our CSV."""

import re

_FORMULA = re.compile(r"(^|[;\t\r\n])(?=[\s\"]*[-=+@－＝＋＠])")  # some spreadsheets split at semicolons too
_NUMBER = re.compile(r"[-+]?\d+(\.\d+)?")


def escape_formula(text: str) -> str:
    """Put an apostrophe before what would start a formula. A plain number, such as an id, is left alone."""
    return text if _NUMBER.fullmatch(text) else _FORMULA.sub(r"\1'", text)
