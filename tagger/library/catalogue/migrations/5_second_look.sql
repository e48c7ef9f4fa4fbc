-- Tags that looked wrong, and that the user has said are right. Ids of decisions are never used twice.
CREATE TABLE vouched_tags (decision_id INTEGER PRIMARY KEY, photo_id INTEGER NOT NULL);

INSERT INTO undoable VALUES ('vouched_tags', 'decisions');
