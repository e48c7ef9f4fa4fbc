-- One shot is one photo: its edits and smaller copies are among its files, until the user parts them.

DROP VIEW shown_photos;
DROP INDEX files_by_photo;
ALTER TABLE files DROP COLUMN preference;

ALTER TABLE files ADD COLUMN rank INTEGER NOT NULL DEFAULT 0; -- among the photo's versions; 0 is the best
-- The lowest of a photo's files is the one to show.
ALTER TABLE files ADD COLUMN preference INTEGER
AS ((kind = 'raw') + 2 * min(rank, 99) + 200 * (kind = 'video') + 400 * (status != 'online'));
CREATE INDEX files_by_photo ON files (photo_id, preference, album_id);

CREATE VIEW shown_photos AS
SELECT photos.*, files.id AS file_id, files.album_id, files.name, files.status, files.orientation
FROM photos CROSS JOIN files ON files.id = (
    SELECT id FROM shown_files WHERE photo_id = photos.id ORDER BY preference, album_id LIMIT 1
);

-- Pictures that the user has made photos of their own. The files follow the row, so undo takes them back.
CREATE TABLE partings (
    photo_id INTEGER PRIMARY KEY,
    from_id INTEGER NOT NULL,
    picture INTEGER NOT NULL
);
INSERT INTO undoable VALUES ('partings', 'grouping');

CREATE TRIGGER part_files AFTER INSERT ON partings BEGIN
    UPDATE files SET photo_id = new.photo_id WHERE photo_id = new.from_id AND picture = new.picture;
    INSERT INTO unsettled VALUES (new.photo_id), (new.from_id) ON CONFLICT DO NOTHING;
END;

CREATE TRIGGER rejoin_files AFTER DELETE ON partings BEGIN
    UPDATE files SET photo_id = old.from_id WHERE photo_id = old.photo_id;
    INSERT INTO unsettled VALUES (old.from_id) ON CONFLICT DO NOTHING;
END;
