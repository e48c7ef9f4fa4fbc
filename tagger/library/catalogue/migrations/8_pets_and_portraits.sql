ALTER TABLE people ADD COLUMN is_pet INTEGER NOT NULL DEFAULT 0;

-- The photo whose face of theirs the user chose. It counts only while they are tagged there.
ALTER TABLE people ADD COLUMN portrait_photo INTEGER;
