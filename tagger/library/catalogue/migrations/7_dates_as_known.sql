-- How much of `taken` is known, as in `timeline`. The next rescan fills it in.
ALTER TABLE files ADD COLUMN precision INTEGER NOT NULL DEFAULT 0;
ALTER TABLE photos ADD COLUMN precision INTEGER NOT NULL DEFAULT 0;
