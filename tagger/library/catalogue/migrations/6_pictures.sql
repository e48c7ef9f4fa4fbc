-- A decision belongs to a picture: signatures, boxes that follow edits, doubts, and photos that leave.

ALTER TABLE photos RENAME COLUMN look TO cache_key;
ALTER TABLE files ADD COLUMN changed_ns INTEGER; -- NULL: read it again
ALTER TABLE files ADD COLUMN camera_serial TEXT;
ALTER TABLE photos ADD COLUMN camera_serial TEXT;
CREATE INDEX files_by_time ON files (taken);

-- Every picture that a photo with decisions has had, by `files.picture`. Sizes are of the stored pixels.
CREATE TABLE versions (
    id INTEGER PRIMARY KEY,
    photo_id INTEGER NOT NULL REFERENCES photos,
    picture INTEGER NOT NULL,
    width INTEGER,
    height INTEGER,
    orientation INTEGER NOT NULL, -- when it was first seen
    signature BLOB, -- NULL until it is made, and empty if the picture cannot be decoded
    UNIQUE (photo_id, picture)
);
CREATE INDEX versions_by_picture ON versions (picture);

-- The picture that the photo's boxes and its cache are of, and how it is turned.
ALTER TABLE photos ADD COLUMN box_picture INTEGER;
ALTER TABLE photos ADD COLUMN box_orientation INTEGER;
UPDATE photos SET (box_picture, box_orientation) = (
    SELECT picture, orientation FROM files WHERE photo_id = photos.id
    ORDER BY preference % 4, preference, album_id LIMIT 1
);

-- Set where a box has no place on that picture. The box is then on the stored pixels of this one.
ALTER TABLE decisions ADD COLUMN lost_in INTEGER;
-- The box is round a whole person, so it never leaves as a face.
ALTER TABLE decisions ADD COLUMN is_figure INTEGER NOT NULL DEFAULT 0;

-- Photos for which another file may now stand, until their facts and boxes have followed.
CREATE TABLE unsettled (photo_id INTEGER PRIMARY KEY);
INSERT INTO unsettled SELECT photo_id FROM files GROUP BY photo_id HAVING min(status) != max(status);

CREATE TRIGGER settle_after_status AFTER UPDATE OF status ON files
WHEN EXISTS (SELECT 1 FROM files WHERE photo_id = new.photo_id AND id != new.id) BEGIN
    INSERT INTO unsettled VALUES (new.photo_id) ON CONFLICT DO NOTHING;
END;

CREATE VIEW photos_in_two_albums AS SELECT photo_id, album_id FROM files AS here
WHERE EXISTS (SELECT 1 FROM files WHERE photo_id = here.photo_id AND album_id != here.album_id);

CREATE TRIGGER settle_after_removal AFTER INSERT ON removed_albums BEGIN
    INSERT INTO unsettled SELECT photo_id FROM photos_in_two_albums WHERE album_id = new.album_id
    ON CONFLICT DO NOTHING;
END;

CREATE TRIGGER settle_after_return AFTER DELETE ON removed_albums BEGIN
    INSERT INTO unsettled SELECT photo_id FROM photos_in_two_albums WHERE album_id = old.album_id
    ON CONFLICT DO NOTHING;
END;

-- What only the user can say.
--   picture: is this photo an edit of `other_id`, whose place it took?
--   edit:    it is, and the two are joined unless the other turns up before the scan ends
--   name:    should it have the name that its file gives?
--   box:     is the person whose box was lost still in it?
CREATE TABLE doubts (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    photo_id INTEGER NOT NULL REFERENCES photos,
    kind TEXT NOT NULL CHECK (kind IN ('picture', 'edit', 'name', 'box')),
    is_settled INTEGER NOT NULL DEFAULT 0,
    other_id INTEGER,
    decision_id INTEGER,
    file_id INTEGER,
    name TEXT,
    namesake TEXT NOT NULL DEFAULT '',
    box_left REAL,
    box_top REAL,
    box_width REAL,
    box_height REAL,
    lost_in INTEGER
);
CREATE INDEX doubts_by_photo ON doubts (photo_id);

-- Files know the second and later people of one name by this.
ALTER TABLE people ADD COLUMN namesake TEXT NOT NULL DEFAULT '';
UPDATE people SET namesake = lower(hex(randomblob(4)))
WHERE id NOT IN (SELECT min(id) FROM people GROUP BY name_key);

-- As `seen_names`: a correction in the photo's sidecar is ours to keep in step, and a rescan passes over it.
CREATE TABLE seen_corrections (
    photo_id INTEGER NOT NULL REFERENCES photos,
    field TEXT NOT NULL CHECK (field IN ('date', 'place')),
    PRIMARY KEY (photo_id, field)
) WITHOUT ROWID;

CREATE TRIGGER export_new_correction AFTER INSERT ON corrections BEGIN
    INSERT INTO unexported VALUES (new.photo_id) ON CONFLICT DO NOTHING;
END;

CREATE TRIGGER export_changed_correction AFTER UPDATE ON corrections BEGIN
    INSERT INTO unexported VALUES (new.photo_id) ON CONFLICT DO NOTHING;
END;

CREATE TRIGGER export_removed_correction AFTER DELETE ON corrections BEGIN
    INSERT INTO unexported VALUES (old.photo_id) ON CONFLICT DO NOTHING;
END;

CREATE TRIGGER export_after_doubt AFTER UPDATE OF is_settled ON doubts BEGIN
    INSERT INTO unexported VALUES (new.photo_id) ON CONFLICT DO NOTHING;
END;

CREATE TRIGGER export_new_file_corrected AFTER INSERT ON files
WHEN EXISTS (SELECT 1 FROM seen_corrections WHERE photo_id = new.photo_id) BEGIN
    INSERT INTO unexported VALUES (new.photo_id) ON CONFLICT DO NOTHING;
END;

-- Sidecars are yet to say which picture they are for.
INSERT OR IGNORE INTO unexported SELECT photo_id FROM seen_names UNION SELECT photo_id FROM corrections;

CREATE TABLE removed_photos (
    photo_id INTEGER PRIMARY KEY REFERENCES photos,
    was_missing INTEGER NOT NULL -- then it returns if its file does
);

DROP VIEW shown_files;
CREATE VIEW shown_files AS
SELECT * FROM files WHERE album_id NOT IN removed_albums AND photo_id NOT IN (SELECT photo_id FROM removed_photos);

ALTER TABLE step_rows ADD COLUMN photo_id INTEGER AS (json_extract(coalesce(after, before), '$.photo_id'));
CREATE INDEX step_rows_by_photo ON step_rows (photo_id) WHERE photo_id IS NOT NULL;
CREATE INDEX other_step_rows ON step_rows (table_name) WHERE photo_id IS NULL;
UPDATE step_rows SET before = json_set(before, '$.lost_in', NULL, '$.is_figure', 0),
    after = json_set(after, '$.lost_in', NULL, '$.is_figure', 0)
WHERE table_name = 'decisions';

-- A removal can be undone no longer, so the cache is to be cleared of what it removed.
CREATE TRIGGER purge_after_history AFTER DELETE ON step_rows
WHEN old.table_name IN ('removed_albums', 'removed_photos') BEGIN
    INSERT INTO settings VALUES ('purge_due', 'true') ON CONFLICT DO NOTHING;
END;
INSERT INTO settings SELECT 'purge_due', 'true' FROM removed_albums LIMIT 1;

INSERT INTO undoable VALUES ('doubts', 'decisions'), ('removed_photos', 'grouping');

-- Files that hung or crashed a worker, or that the disk could not deliver. Each is tried again, ever later.
CREATE TABLE holdups (
    path BLOB PRIMARY KEY,
    mtime_ns INTEGER NOT NULL,
    cause TEXT NOT NULL,
    count INTEGER NOT NULL,
    retry_at REAL NOT NULL
) WITHOUT ROWID;
ALTER TABLE problems DROP COLUMN fatal_mtime_ns;
