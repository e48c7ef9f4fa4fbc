"""Searching what files say: keywords, cameras, captions and their own names."""

import json
from collections.abc import Sequence

from tagger.library.catalogue.library import Library
from tagger.library.search.vocabulary import IS_SHOWN, NameKind
from tagger.library.text.search_words import Words, spaced, words_of

# Too many different words for an index in memory.
_COLUMNS = {NameKind.CAPTION: "caption_words", NameKind.FILE: "name_words"}


def occurs(library: Library, kind: NameKind, words: Words) -> bool:
    """In a caption or a file's name."""
    column = _COLUMNS[kind]
    query = f"SELECT 1 FROM files WHERE {column} NOT NULL AND instr({column}, ?) AND +{IS_SHOWN} LIMIT 1"
    return bool(library.rows(query, spaced(words)))


def source_of(kind: NameKind, labels: Sequence[str]) -> tuple[str, str]:
    """SQL for rows with the `photo_id` of whatever bears one of the labels, and its parameter."""
    if kind is NameKind.CAMERA:
        source = "(SELECT id AS photo_id FROM photos WHERE camera IN (SELECT value FROM json_each(?)))"
        return source, json.dumps(labels)
    column = _COLUMNS.get(kind, "keywords")
    parts = [spaced(words_of(label)) if kind in _COLUMNS else f"\n{label}\n" for label in labels]
    source = f"json_each(?) CROSS JOIN files WHERE {column} NOT NULL AND instr({column}, value)"
    return source, json.dumps(parts)
