-- GPS tracks, from GPX files. The id is a hash of the points, so a file may move or be copied.
CREATE TABLE gps_tracks (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL,
    start REAL NOT NULL, -- instants
    end REAL NOT NULL,
    fitted_to INTEGER, -- a hash of all that its rows in `gps_fits` and `tracked` came from
    points BLOB NOT NULL
);
CREATE INDEX gps_tracks_by_time ON gps_tracks (start, end, fitted_to);

-- Those found beside photos.
CREATE TABLE gps_files (
    path BLOB PRIMARY KEY,
    size INTEGER NOT NULL,
    mtime_ns INTEGER NOT NULL,
    track_id INTEGER, -- NULL for a route with no times
    scope BLOB NOT NULL -- the folder whose photos it speaks for
) WITHOUT ROWID;
CREATE INDEX gps_files_by_track ON gps_files (track_id);

-- The user's own. `camera` is a model and a serial number, or empty.
CREATE TABLE picked_tracks (track_id INTEGER PRIMARY KEY);
CREATE TABLE gps_edits (
    track_id INTEGER NOT NULL,
    camera TEXT NOT NULL,
    lead INTEGER, -- seconds by which its clock was ahead of local time
    is_used INTEGER,
    PRIMARY KEY (track_id, camera)
) WITHOUT ROWID;
INSERT INTO undoable VALUES ('picked_tracks', 'grouping'), ('gps_edits', 'grouping');

-- Derived: how each camera fits each track, and where that puts its photos.
CREATE TABLE gps_fits (
    track_id INTEGER NOT NULL,
    camera TEXT NOT NULL,
    lead INTEGER NOT NULL,
    basis TEXT NOT NULL,
    is_used INTEGER NOT NULL,
    photos INTEGER NOT NULL, -- of about that time, with no position of their own
    PRIMARY KEY (track_id, camera)
) WITHOUT ROWID;

DROP VIEW photo_places;
DROP TABLE tracked;
CREATE TABLE tracked (
    photo_id INTEGER NOT NULL,
    track_id INTEGER NOT NULL,
    camera TEXT NOT NULL,
    closeness INTEGER NOT NULL, -- of two tracks, the one in the photo's own folder wins
    lat REAL NOT NULL,
    lon REAL NOT NULL,
    UNIQUE (photo_id, track_id)
);
CREATE INDEX tracked_by_track ON tracked (track_id, camera);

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
LEFT JOIN tracked t ON t.rowid = iif(p.lat IS NULL, (
    SELECT rowid FROM tracked WHERE photo_id = p.id ORDER BY closeness DESC, track_id LIMIT 1
), NULL)
LEFT JOIN named_places n ON n.id = p.named_place;
