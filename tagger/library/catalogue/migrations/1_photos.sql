-- Paths and file names are the file system's own bytes, which need not be UTF-8.
-- Times are seconds since 1970; `taken` is on the local clock.

CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;

-- Each topic's number rises with every write to it, so that caches and other processes can tell.
CREATE TABLE revisions (topic TEXT PRIMARY KEY, number INTEGER NOT NULL) WITHOUT ROWID;

-- The folders that the user imported, and that a rescan visits.
CREATE TABLE roots (path BLOB PRIMARY KEY) WITHOUT ROWID;

CREATE TABLE albums (
    id INTEGER PRIMARY KEY,
    path BLOB NOT NULL UNIQUE,
    name TEXT NOT NULL
);

CREATE TABLE removed_albums (album_id INTEGER PRIMARY KEY REFERENCES albums);

-- What a photo's files say, taken together. The user's corrections are kept apart.
CREATE TABLE photos (
    id INTEGER PRIMARY KEY,
    kind TEXT,
    taken REAL,
    utc_offset INTEGER,
    taken_is_utc INTEGER,
    lat REAL,
    lon REAL,
    width INTEGER,
    height INTEGER,
    camera TEXT,
    is_screenshot INTEGER,
    look INTEGER -- changes when the pixels may have, which outdates the cache
);

CREATE TABLE files (
    id INTEGER PRIMARY KEY,
    photo_id INTEGER NOT NULL REFERENCES photos,
    album_id INTEGER NOT NULL REFERENCES albums,
    name BLOB NOT NULL,
    stem BLOB NOT NULL, -- in lower case: what a RAW file and its JPEG share
    status TEXT NOT NULL CHECK (status IN ('online', 'offline', 'replaced')),
    size INTEGER NOT NULL,
    mtime_ns INTEGER NOT NULL,
    companions_stamp INTEGER NOT NULL,
    sample INTEGER NOT NULL,
    picture INTEGER NOT NULL,
    kind TEXT NOT NULL,
    taken REAL,
    utc_offset INTEGER,
    taken_is_utc INTEGER NOT NULL,
    lat REAL,
    lon REAL,
    width INTEGER,
    height INTEGER,
    orientation INTEGER NOT NULL,
    camera TEXT,
    is_screenshot INTEGER NOT NULL,
    live_photo_id TEXT,
    -- The lowest of a photo's files is the one to show.
    preference INTEGER AS ((kind = 'raw') + 2 * (kind = 'video') + 4 * (status != 'online'))
);
CREATE UNIQUE INDEX files_by_path ON files (album_id, name) WHERE status != 'replaced';
CREATE INDEX files_by_photo ON files (photo_id, preference, album_id);
CREATE INDEX files_by_stem ON files (album_id, stem);
CREATE INDEX files_by_stem_and_time ON files (stem, taken);
CREATE INDEX files_by_sample ON files (sample);
CREATE INDEX files_by_picture ON files (picture, taken);
CREATE INDEX files_by_live_photo ON files (live_photo_id) WHERE live_photo_id IS NOT NULL;

CREATE VIEW shown_files AS SELECT * FROM files WHERE album_id NOT IN removed_albums;

-- The photos of the library, each with the file that stands for it.
CREATE VIEW shown_photos AS
SELECT photos.*, files.id AS file_id, files.album_id, files.name, files.status, files.orientation
FROM photos CROSS JOIN files ON files.id = (
    SELECT id FROM shown_files WHERE photo_id = photos.id ORDER BY preference, album_id LIMIT 1
);

-- Files and folders that the last scan could not use, wholly or in part.
CREATE TABLE problems (
    path BLOB PRIMARY KEY,
    cause TEXT NOT NULL,
    fatal_mtime_ns INTEGER -- set when the file hung or crashed its reader: it is left alone until it changes
) WITHOUT ROWID;
