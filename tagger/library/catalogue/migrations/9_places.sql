-- Places as a file writes them, or as the user chose them by name. The gazetteer adds what it can.
CREATE TABLE named_places (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    written TEXT UNIQUE, -- a JSON list of the file's words; NULL for a choice, which is known by its position
    lat REAL,
    lon REAL,
    place TEXT NOT NULL -- a JSON list
);
CREATE UNIQUE INDEX chosen_places ON named_places (lat, lon) WHERE written IS NULL;

ALTER TABLE files ADD COLUMN named_place INTEGER;
ALTER TABLE photos ADD COLUMN named_place INTEGER;

-- Where a track puts a photo that has no position of its own. Derived.
CREATE TABLE tracked (
    photo_id INTEGER PRIMARY KEY,
    track_id INTEGER NOT NULL,
    lat REAL NOT NULL,
    lon REAL NOT NULL
);
CREATE INDEX tracked_by_track ON tracked (track_id);

-- Each photo's best position: the user's, its own, a track's, or that of the town that it names.
CREATE VIEW photo_places AS
SELECT p.id AS photo_id,
    coalesce(c.lat, p.lat, t.lat, n.lat) AS lat,
    coalesce(c.lon, p.lon, t.lon, n.lon) AS lon,
    coalesce(c.lat, p.lat) IS NULL AND coalesce(t.lat, n.lat) NOT NULL AS inferred,
    iif(c.lat IS NULL, p.named_place, (
        SELECT id FROM named_places WHERE (lat, lon) = (c.lat, c.lon) AND written IS NULL
    )) AS named_place
FROM photos p
LEFT JOIN corrections c ON c.photo_id = p.id
LEFT JOIN tracked t ON t.photo_id = p.id
LEFT JOIN named_places n ON n.id = p.named_place;

DROP TABLE places;
CREATE TABLE places (
    key INTEGER PRIMARY KEY, -- as in the timeline: a small cell of the globe, and any named place
    place TEXT NOT NULL -- a JSON list
);
DELETE FROM settings WHERE name IN ('grouped_revision', 'timeline_snapshot', 'described_from');
