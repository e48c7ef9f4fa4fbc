import math

import pytest

from tagger.library.events import event_ids
from tagger.library.people import people
from tagger.library.suggestions.network import event_network
from tagger.library.tagging.decisions import Target, confirm


def test_links_show_where_an_events_scores_come_from(library, imported):
    christmas, summer, rome = event_ids(library)
    assert event_network(library, christmas).links == ()

    for photo, name in [(0, "Ana"), (4, "Ben")]:
        confirm(library, [Target(imported[photo])], name)
    network = event_network(library, christmas)
    assert [link.event.id for link in network.links] == [summer, rome]
    assert sum(link.share for link in network.links) == pytest.approx(1)
    near, far = network.links
    assert (near.spatial, far.spatial) == pytest.approx((1, 0), abs=0.01)
    assert near.score == pytest.approx(math.prod([near.temporal, near.spatial, near.type, near.object]) / 2)

    for_ana = event_network(library, christmas, people.find(library, "Ana").id)
    assert [link.event.id for link in for_ana.links] == [rome]
    library.undo()
    assert [link.event.id for link in event_network(library, christmas).links] == [rome]


def test_an_event_that_shares_nobody_shows_why_it_gets_no_score(library, imported):
    christmas, summer, rome = event_ids(library)
    for photo, name in [(0, "Ana"), (4, "Ben"), (8, "Cleo")]:
        confirm(library, [Target(imported[photo])], name)
    links = event_network(library, christmas).links
    assert [link.event.id for link in links] == [summer, rome]
    assert [(link.object, link.score, link.share) for link in links] == [(0, 0, 0)] * 2
    assert all(link.temporal > 0 for link in links)
