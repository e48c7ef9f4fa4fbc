-- AUTOINCREMENT keeps a deleted row's id free for undo to bring it back.

CREATE TABLE people (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL,
    name_key TEXT NOT NULL, -- not unique: two relatives may share a name
    born TEXT, -- ISO date
    hidden INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX people_by_name ON people (name_key);

-- Names that files may still carry for someone who was renamed or merged.
CREATE TABLE former_names (
    name_key TEXT PRIMARY KEY,
    person_id INTEGER NOT NULL REFERENCES people
) WITHOUT ROWID;

-- The box, in fractions of the upright picture, is NULL for the photo as a whole.
-- Decisions about one face hold exactly the same box.
CREATE TABLE decisions (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    photo_id INTEGER NOT NULL REFERENCES photos,
    person_id INTEGER REFERENCES people,
    verdict TEXT NOT NULL
        CHECK (verdict IN ('confirmed', 'rejected', 'complete', 'drawn', 'stranger', 'not_a_face')),
    source TEXT NOT NULL CHECK (source IN ('user', 'file')),
    box_left REAL,
    box_top REAL,
    box_width REAL,
    box_height REAL,
    CHECK ((person_id IS NOT NULL) = (verdict IN ('confirmed', 'rejected')))
);
CREATE INDEX decisions_by_photo ON decisions (photo_id);
CREATE INDEX decisions_by_person ON decisions (person_id, verdict, photo_id);

CREATE VIEW tags AS SELECT * FROM decisions WHERE verdict = 'confirmed';

-- Names already read from or written to a photo's files, or untagged there. A rescan passes over them.
CREATE TABLE seen_names (
    photo_id INTEGER NOT NULL REFERENCES photos,
    name_key TEXT NOT NULL,
    PRIMARY KEY (photo_id, name_key)
) WITHOUT ROWID;

CREATE TABLE circles (id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL);
CREATE TABLE circle_members (
    circle_id INTEGER NOT NULL REFERENCES circles,
    person_id INTEGER NOT NULL REFERENCES people,
    PRIMARY KEY (circle_id, person_id)
) WITHOUT ROWID;

-- Event classes that the user added to the ontology.
CREATE TABLE own_classes (name TEXT PRIMARY KEY, label TEXT NOT NULL, parent TEXT NOT NULL) WITHOUT ROWID;

-- Undo: each step is one action, with every row that it changed as JSON.
CREATE TABLE steps (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    label TEXT NOT NULL,
    undone INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX undone_steps ON steps (undone, id);
CREATE TABLE step_rows (
    id INTEGER PRIMARY KEY,
    step_id INTEGER NOT NULL REFERENCES steps ON DELETE CASCADE,
    table_name TEXT NOT NULL,
    before TEXT,
    after TEXT
);
CREATE INDEX step_rows_by_step ON step_rows (step_id);

-- The tables that actions change, and the topic that a change to each is announced under.
CREATE TABLE undoable (table_name TEXT PRIMARY KEY, topic TEXT NOT NULL) WITHOUT ROWID;
INSERT INTO undoable VALUES
    ('removed_albums', 'grouping'), ('people', 'people'), ('former_names', 'people'),
    ('decisions', 'decisions'), ('circles', 'people'), ('circle_members', 'people'), ('own_classes', 'events');
