CREATE TABLE events (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    parent_id INTEGER
);

-- Each shown photo's time, place and events, once corrections and neighbours are taken into account.
CREATE TABLE timeline (
    photo_id INTEGER PRIMARY KEY REFERENCES photos,
    taken INTEGER,
    utc_offset INTEGER,
    lat REAL,
    lon REAL,
    event_id INTEGER,
    moment_id INTEGER
);

-- "Ana was at this event": evidence, never a tag.
CREATE TABLE attendances (
    event_id INTEGER NOT NULL,
    person_id INTEGER NOT NULL REFERENCES people,
    PRIMARY KEY (event_id, person_id)
) WITHOUT ROWID;

INSERT INTO undoable VALUES ('attendances', 'decisions');
