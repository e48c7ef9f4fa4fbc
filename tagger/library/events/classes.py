"""What the user can do to event classes. Each function is one undo step."""

from itertools import count
from sqlite3 import Connection

from tagger.engine.ontology import MAX_CLASSES, Ontology, plain_words
from tagger.errors import TaggerError
from tagger.library.catalogue.changes import Change
from tagger.library.catalogue.library import Library
from tagger.library.events.ontology import defined_ontology, ontology_of
from tagger.library.text.words import folded, tidy

LONGEST_LABEL = 100


def add_class(library: Library, label: str, parent: str) -> str:
    """Add a class of the user's own under `parent`, and return its name. Its label is also its keyword."""
    with library.action(f"Add the class {tidy(label)}") as action:
        ontology, defined = ontology_of(library), defined_ontology(library)
        label, parent = _checked(ontology, label), ontology[parent].name
        if len(ontology) == MAX_CLASSES:
            raise TaggerError(f"The ontology already has {MAX_CLASSES} classes, which is the limit.")
        stem = plain_words(label).replace(" ", "-") or label
        if stem in defined and stem not in ontology:  # it was deleted
            _edit(action.db, stem, label=label, parent=parent, is_deleted=False)
            return stem
        names = (f"{stem}-{number}" if number > 1 else stem for number in count(1))
        name = next(name for name in names if name not in defined)
        action.db.execute("INSERT INTO own_classes VALUES (?, ?, ?)", (name, label, parent))
    return name


def rename_class(library: Library, name: str, label: str) -> Change:
    """Scripts go on knowing it by its name."""
    with library.action() as action:
        ontology = ontology_of(library)
        action.label = f"Rename the class {ontology[name].label}"
        if (label := _checked(ontology, label, name)) != ontology[name].label:
            _edit(action.db, name, label=label)
    return action.change


def move_class(library: Library, name: str, parent: str) -> Change:
    """With its subclasses. From then on it has this one parent."""
    with library.action() as action:
        ontology = ontology_of(library)
        action.label = f"Move the class {ontology[name].label}"
        if name in ontology.ancestors(parent):
            raise TaggerError(
                f"{ontology[name].label} cannot be a kind of itself, or of one of its own kinds."
            )
        if ontology[name].is_a != (parent,):
            _edit(action.db, name, parent=parent)
    return action.change


def delete_class(library: Library, name: str) -> Change:
    """Its subclasses, and the events that the user gave it, go to its parent."""
    with library.action() as action:
        ontology = ontology_of(library)
        gone = ontology[name]
        action.label = f"Delete the class {gone.label}"
        if name == "everyday" or (not gone.is_a and len(ontology.descendants(name)) > 1):
            raise TaggerError(f"{gone.label} cannot be deleted: Tagger sorts events by it.")
        _edit(action.db, name, is_deleted=True)
        action.db.execute(
            "UPDATE event_edits SET kind = ? WHERE kind = ?", (next(iter(gone.is_a), None), name)
        )
    return action.change


def class_called(library: Library, text: str) -> str:
    """By its label or its name."""
    ontology = ontology_of(library)
    labelled = (each.name for each in ontology.classes if folded(each.label) == folded(tidy(text)))
    if not (name := next(labelled, None) or (text if text in ontology else ontology.called(text))):
        raise TaggerError(f"There is no event class “{text}”.")
    return name


def _checked(ontology: Ontology, label: str, own_name: str | None = None) -> str:
    label = tidy(label)
    if not 0 < len(label) <= LONGEST_LABEL:
        raise TaggerError(f"A class needs a name of 1 to {LONGEST_LABEL} characters.")
    for each in ontology.classes:
        if each.name != own_name and (plain_words(each.label) or each.label) == (plain_words(label) or label):
            raise TaggerError(f"There is already a class called {each.label}.")
    return label


def _edit(db: Connection, name: str, **values: object) -> None:
    columns, marks = ", ".join(values), ", ".join("?" * len(values))
    db.execute("INSERT OR IGNORE INTO class_edits (name) VALUES (?)", (name,))
    db.execute(f"UPDATE class_edits SET ({columns}) = ({marks}) WHERE name = ?", (*values.values(), name))
