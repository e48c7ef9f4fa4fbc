-- Derived from the photos and the edits below, by regrouping. Nothing refers to these by foreign key.

-- Each shown photo's time, place and events, once corrections and neighbours are taken into account.
CREATE TABLE timeline (
    photo_id INTEGER PRIMARY KEY,
    taken INTEGER, -- on the local clock
    utc_offset INTEGER,
    precision INTEGER NOT NULL, -- 0 when the time of day is known; then day, month, year, about, decade
    lat REAL,
    lon REAL,
    inferred INTEGER NOT NULL, -- the place is a neighbour's
    event_id INTEGER NOT NULL, -- the outermost
    day_id INTEGER,
    moment_id INTEGER,
    found_id INTEGER NOT NULL -- what event_id would be without the user's edits
);
CREATE INDEX timeline_by_event ON timeline (event_id);
CREATE INDEX timeline_by_day ON timeline (day_id) WHERE day_id IS NOT NULL;
CREATE INDEX timeline_by_moment ON timeline (moment_id) WHERE moment_id IS NOT NULL;

CREATE TABLE events (
    id INTEGER PRIMARY KEY,
    parent_id INTEGER,
    tier INTEGER NOT NULL, -- 0 outermost, 1 day, 2 moment
    everyday INTEGER NOT NULL,
    photos INTEGER NOT NULL,
    start INTEGER, -- instants; only guesses unless `zoned`
    end INTEGER,
    local_start INTEGER,
    local_end INTEGER,
    precision INTEGER NOT NULL,
    zoned INTEGER NOT NULL,
    lat REAL,
    lon REAL,
    km_from_home REAL,
    album_id INTEGER, -- an album that holds just this occasion
    cover_id INTEGER NOT NULL,
    shape INTEGER -- the class that its length and distance suggest, as an index of SHAPES
);
CREATE INDEX events_by_parent ON events (parent_id, start);

-- For recent numbers of `rearrangements`, a photo of each event that was found then, as a JSON list of
-- [photo, found_id]. Undoing a correction may part two events again, and each must get its own id back.
CREATE TABLE found_earlier (number INTEGER PRIMARY KEY, witnesses TEXT NOT NULL);

-- Derived when first needed.

CREATE TABLE places (
    cell INTEGER PRIMARY KEY, -- a hundredth of a degree each way
    city TEXT,
    region TEXT,
    country TEXT,
    country_code TEXT
);

CREATE TABLE event_descriptions (
    event_id INTEGER PRIMARY KEY,
    place TEXT,
    kind TEXT,
    title TEXT, -- of a calendar entry, holiday or birthday
    offers TEXT -- a JSON list of the titles of the calendar entries that cover it, best first
);

-- The user's own.

CREATE TABLE corrections (
    photo_id INTEGER PRIMARY KEY REFERENCES photos,
    taken INTEGER,
    precision INTEGER,
    shift INTEGER, -- seconds
    lat REAL,
    lon REAL
);

-- An edit pins the event's photos to its id, which therefore outlives any regrouping.
CREATE TABLE event_pins (
    photo_id INTEGER NOT NULL REFERENCES photos,
    tier INTEGER NOT NULL,
    event_id INTEGER NOT NULL,
    hold INTEGER NOT NULL, -- 0 moved there, 1 anchor, 2 anchor of everyday snapshots
    PRIMARY KEY (photo_id, tier)
) WITHOUT ROWID;
CREATE INDEX pins_by_event ON event_pins (event_id);

-- Counts the merges, splits, moves and corrections in force. They set off a regrouping; a mere title does not.
CREATE TABLE rearrangements (id INTEGER PRIMARY KEY CHECK (id = 1), number INTEGER NOT NULL);
INSERT INTO rearrangements VALUES (1, 0);

CREATE TABLE event_edits (event_id INTEGER PRIMARY KEY, title TEXT, kind TEXT);

-- "Ana was at this event": evidence, never a tag.
CREATE TABLE attendances (
    event_id INTEGER NOT NULL,
    person_id INTEGER NOT NULL REFERENCES people,
    PRIMARY KEY (event_id, person_id)
) WITHOUT ROWID;

CREATE TABLE calendar_entries (
    uid TEXT NOT NULL,
    variant INTEGER NOT NULL, -- occurrences of a series may differ in title or attendees
    title TEXT NOT NULL,
    attendees TEXT NOT NULL, -- a JSON list of names
    spans TEXT NOT NULL, -- a JSON list of [start, end, UTC offset or null], on the entry's own clock
    PRIMARY KEY (uid, variant)
);

INSERT INTO undoable VALUES
    ('corrections', 'grouping'), ('rearrangements', 'grouping'), ('event_pins', 'events'),
    ('event_edits', 'events'), ('calendar_entries', 'events'), ('attendances', 'decisions');
