-- One JSON document for each character, request, button and so on. Campaign 0 is the server itself.
CREATE TABLE records (
    campaign INTEGER NOT NULL,
    kind TEXT NOT NULL,
    key INTEGER NOT NULL,
    json TEXT NOT NULL,
    PRIMARY KEY (campaign, kind, key)
) STRICT, WITHOUT ROWID;

CREATE TABLE log (
    -- The campaign in the high 32 bits and the entry's serial in the low, so one campaign is one range.
    id INTEGER PRIMARY KEY,
    number INTEGER NOT NULL,
    at INTEGER NOT NULL,
    room INTEGER NOT NULL,
    channel INTEGER NOT NULL,
    message INTEGER,
    actor INTEGER,
    quoted INTEGER,
    undone INTEGER NOT NULL,
    -- Null if the table was told nothing.
    public TEXT,
    -- Null if the GM was told the same.
    gm TEXT,
    dice TEXT,
    -- The records as they were before. Null once the entry cannot be undone.
    earlier TEXT
) STRICT;

CREATE INDEX log_by_room ON log (room, id) WHERE public IS NOT NULL;
CREATE INDEX log_undoable ON log (id) WHERE earlier IS NOT NULL;

-- Which entries concern which character or foe.
CREATE TABLE subjects (
    creature INTEGER NOT NULL,
    entry INTEGER NOT NULL,
    PRIMARY KEY (creature, entry)
) STRICT, WITHOUT ROWID;

-- Recent interactions, so that a second delivery changes nothing.
CREATE TABLE handled (interaction INTEGER PRIMARY KEY) STRICT;

CREATE TABLE outbox (
    cause INTEGER NOT NULL,
    part INTEGER NOT NULL,
    json TEXT NOT NULL,
    PRIMARY KEY (cause, part)
) STRICT, WITHOUT ROWID;

PRAGMA user_version = 1;
