"""What faces have to say against completing a typed name. This computes, so call it from a thread."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from tagger.library.tagging.records import Region

if TYPE_CHECKING:
    from tagger.library.suggestions import Suggestions

FACES_WEIGHED = 8
LEAST_COMPLETED = 0.2  # the mean probability below which the start of a name does not stand for its person


def unlike(suggestions: "Suggestions", faces: Sequence[Region]) -> frozenset[int]:
    """The people whom these faces are unlikely to be. It takes a face on both sides to tell.

    A face that has a name is being given another, so that person is left out of the running.
    """
    import numpy as np  # every name field imports this module, before the window is there

    from tagger.engine.recognition import Question, name

    recognition = suggestions.recognition()
    index, gallery = recognition.decided.index, recognition.gallery
    found = index.rows(np.array([face.detection or 0 for face in faces], np.int64)).tolist()
    by_row = {row: face for row, face in zip(found, faces, strict=True) if face.detection and row >= 0}
    rows = np.sort(np.array(list(by_row)[:FACES_WEIGHED], np.int64))
    rows = rows[recognition.context.shown(index.graph.sightings.photo[rows])]
    rows = rows[index.graph.sightings.has_face[rows]]
    pets = frozenset(recognition.context.pets)
    if not len(rows) or not gallery.counts.any():
        return pets
    question = recognition.open_question(rows)
    people = np.arange(question.allowed.shape[1])
    ruled_out = [np.isin(people, [*by_row[row].rejected, by_row[row].person or -1]) for row in rows.tolist()]
    names = name(
        gallery,
        Question(rows, question.context, question.allowed & ~np.array(ruled_out)),
        recognition.weights,
    )
    is_offered = names.probability > 0
    chances = np.bincount(names.people[is_offered], names.probability[is_offered], len(people)) / len(rows)
    return pets.union(people[(gallery.counts > 0) & (chances < LEAST_COMPLETED)].tolist())
