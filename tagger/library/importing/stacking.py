"""One shot is one photo: edits and smaller copies join their originals, once both have thumbnails."""

from collections.abc import Sequence
from concurrent.futures import Future
from contextlib import suppress
from sqlite3 import Connection

from tagger.errors import TaggerError
from tagger.library.analysis import results, running
from tagger.library.analysis.analyzer import Analyzer
from tagger.library.analysis.thumbnails import THUMBNAILS
from tagger.library.catalogue.changes import Topic
from tagger.library.catalogue.library import Library
from tagger.library.importing import lineage, shots
from tagger.library.importing.shots import Pair, Shot, Tie
from tagger.library.photos.versions import note_versions, save_signatures
from tagger.library.runtime.batching import batches
from tagger.library.runtime.jobs import Progress
from tagger.library.runtime.workers import Priority
from tagger.library.tagging.records import BOX_COLUMNS, Box
from tagger.library.tagging.settling import settle
from tagger.media.frames import Frame, turn
from tagger.media.identity import Likeness

DOING = "Looking for edits and copies"
HASHED_AT_ONCE = 100
RECOMPRESSED, RETONED = 2.5, 4  # the most change that these leave; a person who moves leaves more
LEAST_DENSITY = 0.5  # of the original's pixels over the same view; an edit with fewer is only a smaller copy


def analyze_and_stack(library: Library, progress: Progress, wanted: Sequence[Analyzer]) -> int:
    """Thumbnails, and what else is wanted. The slow passes wait until each shot is one photo."""
    analyzers = [THUMBNAILS, *(each for each in wanted if each is not THUMBNAILS)]
    done = running.analyze(library, progress, [each for each in analyzers if each.side])
    stack(library, progress)
    return max(done, running.analyze(library, progress, [each for each in analyzers if not each.side]))


def stack(library: Library, progress: Progress | None = None) -> int:
    """Compare the photos that have new thumbnails with all others. Returns how many have joined another."""
    progress = progress or Progress()
    if not (new := _new_hashes(library, progress)):
        return 0
    with library.read() as db:
        known = {photo: (key, hash) for photo, key, hash in db.execute("SELECT * FROM cache.looks")}
        everyone = shots.load(db, known | new)
    pairs = shots.pairs(list(everyone.values()), set(new))
    joined: dict[int, int] = {}  # to which photo each has gone
    with library.following_later():
        for pair in _surest(library, pairs, progress):
            progress.check()
            made, source = (everyone[_now(shot.photo, joined)] for shot in (pair.made, pair.source))
            if made is not source and (kept := _join(library, pair._replace(made=made, source=source))):
                joined[(source if kept is made else made).photo] = kept.photo
    with library.write_cache() as db:
        db.executemany("REPLACE INTO looks VALUES (?, ?, ?)", [(photo, *row) for photo, row in new.items()])
    results.erase(library, joined)
    return len(joined)


def _new_hashes(library: Library, progress: Progress) -> dict[int, tuple[int, int]]:
    """Each with the photo's cache key."""
    due = library.rows(
        f"""SELECT id, cache_key FROM photos AS photo WHERE NOT EXISTS (
            SELECT 1 FROM cache.looks WHERE (photo_id, looks.cache_key) = (id, photo.cache_key)
        ) AND {THUMBNAILS.is_done(condition="problem IS NULL")}"""
    )
    hashes: dict[int, tuple[int, int]] = {}
    for batch in batches(due, 4 * library.workers.count * HASHED_AT_ONCE):
        progress.report(DOING, len(hashes), len(due))
        keys = dict(batch)
        jpegs = {photo: jpeg for photo, (jpeg, _) in results.thumbnails_of(library, keys).items() if jpeg}
        parts = [
            library.workers.submit(Priority.BACKGROUND, _hashes, some)
            for some in batches([*jpegs.values()], HASHED_AT_ONCE)
        ]
        found = [hash for part in parts for hash in progress.result_of(part)]
        hashes |= {photo: (keys[photo], hash) for photo, hash in zip(jpegs, found, strict=True)}
    return hashes


def _surest(library: Library, pairs: list[Pair], progress: Progress) -> list[Pair]:
    """For each photo, the one that it was most surely made from. Of a burst, that is the closest frame."""
    best: dict[int, tuple[Tie, float, Pair]] = {}
    size = 4 * library.workers.count
    for number, batch in enumerate(batches(pairs, size)):
        progress.report(DOING, number * size, len(pairs))
        open_pairs = [
            pair for pair in batch if pair.made.photo not in best or (pair.tie, 0) < best[pair.made.photo][:2]
        ]
        for pair, future in [(pair, _compare(library, pair)) for pair in open_pairs]:
            with suppress(TaggerError):
                if (change := progress.result_of(future)) is not None:
                    rival = best.setdefault(pair.made.photo, (pair.tie, change, pair))
                    if (pair.tie, change) < rival[:2]:
                        best[pair.made.photo] = pair.tie, change, pair
    return [pair for *_, pair in best.values()]


def _compare(library: Library, pair: Pair) -> Future[float | None]:
    is_timed = bool(pair.made.taken and pair.source.taken)
    jpegs = _thumbnails(library, pair)
    return library.workers.submit(Priority.BACKGROUND, _change_if_borne_out, pair.tie, is_timed, jpegs)


def _thumbnails(library: Library, pair: Pair) -> list[bytes]:
    """The source's, then the other's; fewer if one has changed meanwhile."""
    found = results.thumbnails_of(library, (ids := (pair.source.photo, pair.made.photo)))
    return [jpeg for photo in ids if (jpeg := found.get(photo, (None,))[0])]


def _now(photo: int, joined: dict[int, int]) -> int:
    while photo in joined:
        photo = joined[photo]
    return photo


def _join(library: Library, pair: Pair) -> Shot | None:
    """Returns the one that is kept and shown."""
    from tagger.media.comparison import compare
    from tagger.media.signatures import of_thumbnail

    both, jpegs = (pair.source, pair.made), _thumbnails(library, pair)
    if len(jpegs) < 2:
        return None
    signatures = [of_thumbnail(jpeg, shot.orientation) for jpeg, shot in zip(jpegs, both, strict=True)]
    if (stored := compare(signatures[0], signatures[1]).frame) is None:
        return None
    frame = turn(pair.source.orientation).inverse().then(stored).then(turn(pair.made.orientation))
    with library.write(
        Topic.FILES, Topic.GROUPING, Topic.DECISIONS, photos=[shot.photo for shot in both]
    ) as db:
        if not all(_is_as_it_was(db, shot) for shot in both) or not lineage.can_join(
            db, *(shot.photo for shot in both)
        ):
            return None
        if not (kept := _best(db, pair, frame)):
            return None
        gone = pair.source if kept is pair.made else pair.made
        note_versions(db, [shot.photo for shot in both])
        save_signatures(
            db, [(each, shot.photo, shot.picture) for each, shot in zip(signatures, both, strict=True)]
        )
        db.execute(
            "UPDATE files SET rank = rank + 1 + (SELECT max(rank) FROM files WHERE photo_id = ?) "
            "WHERE photo_id = ?",
            (kept.photo, gone.photo),
        )
        lineage.join(db, gone.photo, kept.photo)
        settle(db, [kept.photo])
    return kept


def _best(db: Connection, pair: Pair, frame: Frame) -> Shot | None:
    """An edit, unless it is much coarser than its original. But no version that cuts a marked face out."""
    made, source = pair.made, pair.source
    density = made.width * made.height * frame.area() / (source.width * source.height)
    is_edit = pair.tie > Tie.COPY and density >= LEAST_DENSITY and not made.stems & source.stems
    choices = [(source, made, frame.inverse()), (made, source, frame)]
    for shown, other, onto in reversed(choices) if is_edit or density > 1 / LEAST_DENSITY else choices:
        boxes = db.execute(
            f"SELECT {BOX_COLUMNS} FROM decisions "
            "WHERE photo_id = ? AND box_left NOT NULL AND lost_in IS NULL",
            (other.photo,),
        )
        if all(onto.box(Box(*box)) for box in boxes.fetchall()):
            return shown
    return None


def _is_as_it_was(db: Connection, shot: Shot) -> bool:
    query = "SELECT 1 FROM shown_photos WHERE (id, cache_key) = (?, ?) AND status != 'replaced'"
    return bool(db.execute(query, (shot.photo, shot.cache_key)).fetchone())


# These run in a worker.


def _hashes(thumbnails: list[bytes]) -> list[int]:
    from tagger.media.looks import look_hash

    return [look_hash(thumbnail) for thumbnail in thumbnails]


def _change_if_borne_out(tie: Tie, is_timed: bool, thumbnails: list[bytes]) -> float | None:
    """An edit may change anything, so its name and time must vouch for it. Else nothing may have moved."""
    from tagger.media.looks import resemblance

    if len(thumbnails) < 2:
        return None
    seen = resemblance(thumbnails[0], thumbnails[1], may_be_cropped=tie > Tie.COPY)
    if tie is Tie.PIXELS:
        holds = not seen.is_blank
    elif tie is Tie.WORDS:
        holds = not seen.is_blank and seen.likeness >= (Likeness.POSSIBLE if is_timed else Likeness.SAME)
    else:
        holds = seen.change <= (RECOMPRESSED if tie is Tie.COPY else RETONED)
    return seen.change if holds else None
