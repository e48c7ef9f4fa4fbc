-- The user's covers. Each belongs to whichever event of that tier holds the photo, so it needs no pin.
CREATE TABLE covers (
    photo_id INTEGER NOT NULL REFERENCES photos,
    tier INTEGER NOT NULL, -- -1 for its album
    number INTEGER NOT NULL, -- after a merge, the later choice counts
    PRIMARY KEY (photo_id, tier)
) WITHOUT ROWID;

-- What the user has changed of any event class. NULL is as it was defined.
CREATE TABLE class_edits (
    name TEXT PRIMARY KEY,
    label TEXT,
    parent TEXT,
    is_deleted INTEGER NOT NULL DEFAULT 0
) WITHOUT ROWID;

INSERT INTO undoable VALUES ('covers', 'events'), ('class_edits', 'events');
