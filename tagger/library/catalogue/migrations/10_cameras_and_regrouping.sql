-- Cameras' tracks, usual places, the legs of trips, and regrouping only what an edit touches.

CREATE INDEX photos_by_camera ON photos (camera, camera_serial);

ALTER TABLE timeline ADD COLUMN leg_id INTEGER; -- tier 3, between the outermost event and its days
ALTER TABLE timeline ADD COLUMN instant REAL; -- only a guess without `utc_offset`; of a rough date, its middle
ALTER TABLE timeline ADD COLUMN named_place_id INTEGER;
ALTER TABLE timeline ADD COLUMN camera_number INTEGER; -- one for each camera and owner
UPDATE timeline SET instant = taken - coalesce(utc_offset, 0);
CREATE INDEX timeline_by_leg ON timeline (leg_id) WHERE leg_id IS NOT NULL;
CREATE INDEX timeline_by_time ON timeline (taken);
CREATE INDEX timeline_by_found ON timeline (found_id) WHERE found_id != event_id;

-- The photos whose rows in `timeline` have changed since its snapshot was saved.
CREATE TABLE amended (photo_id INTEGER PRIMARY KEY);

-- The user's own: a place that is part of everyday life, or one that is not, whatever the photos suggest.
CREATE TABLE usual_places (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    lat REAL NOT NULL,
    lon REAL NOT NULL,
    is_usual INTEGER NOT NULL,
    camera TEXT -- NULL: for every camera
);
INSERT INTO undoable VALUES ('usual_places', 'grouping');

-- The id of the newest photo when the pin was made. Older photos that are outside its event stay outside.
ALTER TABLE event_pins ADD COLUMN newest INTEGER;
WITH late AS MATERIALIZED (
    SELECT event_id, min(photo_id) AS first FROM timeline
    WHERE event_id IN (SELECT event_id FROM event_pins)
        AND photo_id NOT IN (SELECT photo_id FROM event_pins WHERE tier = 0)
    GROUP BY event_id
)
UPDATE event_pins SET newest = coalesce(
    (SELECT first - 1 FROM late WHERE late.event_id = event_pins.event_id), (SELECT max(id) FROM photos)
);

-- What is yet to be regrouped: the surroundings of a photo or, for NULL, everything.
CREATE TABLE regrouping_due (id INTEGER PRIMARY KEY AUTOINCREMENT, photo_id INTEGER);
CREATE INDEX regrouping_due_by_photo ON regrouping_due (photo_id);

CREATE TRIGGER regroup_new_correction AFTER INSERT ON corrections BEGIN
    INSERT INTO regrouping_due (photo_id) VALUES (new.photo_id);
END;

CREATE TRIGGER regroup_changed_correction AFTER UPDATE ON corrections BEGIN
    INSERT INTO regrouping_due (photo_id) VALUES (new.photo_id);
END;

CREATE TRIGGER regroup_removed_correction AFTER DELETE ON corrections BEGIN
    INSERT INTO regrouping_due (photo_id) VALUES (old.photo_id);
END;

-- A pin that holds a photo where it is changes nothing, unless redo brings it back from before an import.
CREATE TRIGGER regroup_new_pin AFTER INSERT ON event_pins
WHEN new.newest < (SELECT max(id) FROM photos) OR NOT EXISTS (
    SELECT 1 FROM timeline WHERE photo_id = new.photo_id AND new.event_id IN (event_id, leg_id, day_id, moment_id)
) BEGIN
    INSERT INTO regrouping_due (photo_id) VALUES (new.photo_id);
END;

CREATE TRIGGER regroup_changed_pin AFTER UPDATE ON event_pins BEGIN
    INSERT INTO regrouping_due (photo_id) VALUES (new.photo_id);
END;

CREATE TRIGGER regroup_removed_pin AFTER DELETE ON event_pins BEGIN
    INSERT INTO regrouping_due (photo_id) VALUES (old.photo_id);
END;

-- Any write to the topic that is not one of the user's rearrangements makes everything due.
-- A rearrangement says so by a row for photo 0, which lasts until its transaction raises the revision.
CREATE TRIGGER regroup_rearrangement AFTER UPDATE ON rearrangements BEGIN
    INSERT INTO regrouping_due (photo_id) VALUES (0);
END;

CREATE TRIGGER regroup_everything AFTER INSERT ON revisions WHEN new.topic = 'grouping' BEGIN
    INSERT INTO regrouping_due (photo_id) SELECT NULL
    WHERE NOT EXISTS (SELECT 1 FROM regrouping_due WHERE photo_id = 0);
    DELETE FROM regrouping_due WHERE photo_id = 0;
END;

DELETE FROM settings WHERE name IN ('grouped_revision', 'timeline_snapshot', 'described_from');
