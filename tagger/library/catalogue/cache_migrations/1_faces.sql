-- Derived data. A row counts only while its `look` equals the photo's.

CREATE TABLE thumbnails (
    photo_id INTEGER PRIMARY KEY,
    look INTEGER NOT NULL,
    problem TEXT, -- why there is no picture
    jpeg BLOB
);
CREATE INDEX thumbnail_looks ON thumbnails (photo_id, look, problem);

-- The photos that were searched for faces, whether or not any was found.
CREATE TABLE face_searches (
    photo_id INTEGER PRIMARY KEY,
    look INTEGER NOT NULL,
    regions TEXT NOT NULL DEFAULT '[]' -- JSON: the user's boxes that were looked into
);

CREATE TABLE faces (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    photo_id INTEGER NOT NULL,
    look INTEGER NOT NULL,
    box_left REAL NOT NULL,
    box_top REAL NOT NULL,
    box_width REAL NOT NULL,
    box_height REAL NOT NULL,
    score REAL NOT NULL,
    quality REAL NOT NULL,
    embedding BLOB NOT NULL,
    appearance BLOB NOT NULL
);
CREATE INDEX faces_by_photo ON faces (photo_id, look);

CREATE TABLE portraits (face_id INTEGER PRIMARY KEY REFERENCES faces ON DELETE CASCADE, jpeg BLOB NOT NULL);
