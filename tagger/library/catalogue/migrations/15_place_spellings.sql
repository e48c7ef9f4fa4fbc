-- Every spelling that the gazetteer has for the names in `places`, so that a search need not load it. Derived.
CREATE TABLE place_spellings (
    name TEXT NOT NULL,
    is_town INTEGER NOT NULL, -- or a district; else a county, a region or a country
    spelling TEXT NOT NULL,
    is_own INTEGER NOT NULL, -- as good as the name itself; else in another language, or a nickname
    PRIMARY KEY (name, is_town, spelling)
) WITHOUT ROWID;

DELETE FROM places;
DELETE FROM settings WHERE name = 'described_from';
