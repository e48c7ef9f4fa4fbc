-- The photos whose sidecars may be behind their tags. Triggers fill it, so that a change is noted
-- in its own transaction, whichever process makes it, undo included.
CREATE TABLE unexported (photo_id INTEGER PRIMARY KEY);

CREATE TRIGGER export_new_tag AFTER INSERT ON decisions WHEN new.verdict = 'confirmed' BEGIN
    INSERT INTO unexported VALUES (new.photo_id) ON CONFLICT DO NOTHING;
END;

CREATE TRIGGER export_changed_tag AFTER UPDATE ON decisions WHEN 'confirmed' IN (old.verdict, new.verdict) BEGIN
    INSERT INTO unexported VALUES (old.photo_id), (new.photo_id) ON CONFLICT DO NOTHING;
END;

CREATE TRIGGER export_removed_tag AFTER DELETE ON decisions WHEN old.verdict = 'confirmed' BEGIN
    INSERT INTO unexported VALUES (old.photo_id) ON CONFLICT DO NOTHING;
END;

CREATE TRIGGER export_new_name AFTER UPDATE OF name ON people WHEN new.name != old.name BEGIN
    INSERT INTO unexported SELECT photo_id FROM tags WHERE person_id = new.id ON CONFLICT DO NOTHING;
END;

-- A file that was moved, copied or edited is written anew.
CREATE TRIGGER export_new_file AFTER INSERT ON files
WHEN EXISTS (SELECT 1 FROM seen_names WHERE photo_id = new.photo_id) BEGIN
    INSERT INTO unexported VALUES (new.photo_id) ON CONFLICT DO NOTHING;
END;

CREATE TRIGGER export_returned_file AFTER UPDATE OF status ON files
WHEN new.status = 'online' AND EXISTS (SELECT 1 FROM seen_names WHERE photo_id = new.photo_id) BEGIN
    INSERT INTO unexported VALUES (new.photo_id) ON CONFLICT DO NOTHING;
END;
