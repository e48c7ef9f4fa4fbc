-- Derived data. A row counts only while its `cache_key` equals the photo's.

-- Each analyzer has a table of its own name, with a row for each photo that it has seen.
CREATE TABLE analyzers (name TEXT PRIMARY KEY, version INTEGER NOT NULL) WITHOUT ROWID;
INSERT INTO analyzers VALUES ('thumbnails', 1), ('faces', 1);

-- A worker that was held up says nothing about the photo.
CREATE TEMP TABLE held_up AS SELECT photo_id FROM thumbnails INDEXED BY thumbnail_looks
WHERE problem LIKE 'Reading it took more than%' OR problem = 'It crashed the decoder.';
DELETE FROM thumbnails WHERE photo_id IN held_up;
DROP TABLE held_up;

DROP INDEX thumbnail_looks;
ALTER TABLE thumbnails RENAME COLUMN look TO cache_key;
ALTER TABLE thumbnails RENAME COLUMN jpeg TO data;
ALTER TABLE thumbnails ADD COLUMN hints TEXT NOT NULL DEFAULT '[]'; -- JSON: the user's boxes that it was given

DROP INDEX faces_by_photo;
ALTER TABLE faces RENAME TO regions;
ALTER TABLE regions RENAME COLUMN look TO cache_key;
ALTER TABLE regions RENAME COLUMN embedding TO vector;
ALTER TABLE regions DROP COLUMN appearance;
ALTER TABLE regions ADD COLUMN face_id INTEGER; -- of a figure whose face was found
ALTER TABLE regions ADD COLUMN analyzer TEXT NOT NULL DEFAULT 'faces';
ALTER TABLE regions ADD COLUMN kind TEXT NOT NULL DEFAULT 'face';
CREATE INDEX regions_by_photo ON regions (photo_id, cache_key, kind);
CREATE INDEX regions_by_kind ON regions (kind);
ALTER TABLE portraits RENAME COLUMN face_id TO region_id;

-- Search again, for turned faces and in videos. The faces that were found serve meanwhile.
DELETE FROM face_searches;
ALTER TABLE face_searches RENAME TO faces;
ALTER TABLE faces RENAME COLUMN look TO cache_key;
ALTER TABLE faces RENAME COLUMN regions TO hints;
ALTER TABLE faces ADD COLUMN problem TEXT;
ALTER TABLE faces ADD COLUMN data BLOB;
