-- What the camera and other programs wrote of a file.
ALTER TABLE files ADD COLUMN title TEXT;
ALTER TABLE files ADD COLUMN caption TEXT;
ALTER TABLE files ADD COLUMN keywords TEXT; -- each between two line ends
ALTER TABLE files ADD COLUMN rating INTEGER NOT NULL DEFAULT 0;
ALTER TABLE files ADD COLUMN is_favourite INTEGER NOT NULL DEFAULT 0;
ALTER TABLE files ADD COLUMN exposure TEXT; -- a JSON list
ALTER TABLE files ADD COLUMN duration REAL;

-- As a search compares them. It reads through these indexes, which are far smaller than the table.
ALTER TABLE files ADD COLUMN name_words TEXT;
ALTER TABLE files ADD COLUMN caption_words TEXT;
CREATE INDEX files_by_name_words ON files (name_words, photo_id) WHERE name_words NOT NULL;
CREATE INDEX files_by_caption_words ON files (caption_words, photo_id) WHERE caption_words NOT NULL;
CREATE INDEX files_by_keywords ON files (keywords, photo_id) WHERE keywords NOT NULL;

UPDATE files SET changed_ns = NULL; -- so that the next rescan fills them in
