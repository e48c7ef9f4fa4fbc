"""The People view: everyone, each person's page, faces to confirm by the hundred, and circles."""

from tagger.ui.people.view import PeopleView

__all__ = ["PeopleView"]
