-- A hash of each thumbnail. A photo with a row has been compared with every other that has one.
CREATE TABLE looks (photo_id INTEGER PRIMARY KEY, cache_key INTEGER NOT NULL, hash INTEGER NOT NULL);
