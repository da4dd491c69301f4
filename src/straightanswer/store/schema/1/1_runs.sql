CREATE TABLE runs (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    -- A hash of the inputs and settings, by which an unfinished run is taken up again.
    job TEXT NOT NULL,
    name TEXT,
    version TEXT,
    method TEXT NOT NULL,
    model TEXT,
    inputs TEXT NOT NULL,
    settings TEXT NOT NULL,
    taxonomy TEXT NOT NULL,
    status TEXT NOT NULL,
    note TEXT,
    started TEXT NOT NULL,
    finished TEXT,
    items INTEGER NOT NULL DEFAULT 0,
    failed INTEGER NOT NULL DEFAULT 0
);

-- Question turns and answers, each held once however many rows and runs share it.
CREATE TABLE texts (
    id INTEGER PRIMARY KEY,
    hash BLOB NOT NULL UNIQUE,
    text TEXT NOT NULL
);

CREATE TABLE results (
    run_id INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    position INTEGER NOT NULL,
    exchange_id TEXT NOT NULL,
    interview TEXT,
    status TEXT NOT NULL,
    clarity TEXT,
    evasion TEXT,
    -- Orders the review: the verdict's confidence, or else what the model stated.
    confidence REAL,
    question_id INTEGER NOT NULL,
    answer_id INTEGER NOT NULL,
    -- JSON: the exchange's other fields, the input's other columns, the whole verdict.
    exchange TEXT NOT NULL,
    columns TEXT NOT NULL,
    verdict TEXT NOT NULL,
    PRIMARY KEY (run_id, position)
);

-- Work that a method has done for one item, kept so that it is never done again.
CREATE TABLE entries (
    key TEXT PRIMARY KEY,
    value TEXT NOT NULL
);

CREATE TABLE run_entries (
    key TEXT NOT NULL,
    run_id INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    PRIMARY KEY (key, run_id)
) WITHOUT ROWID;

CREATE TRIGGER drop_unused_entry AFTER DELETE ON run_entries
WHEN NOT EXISTS (SELECT 1 FROM run_entries WHERE key = old.key)
BEGIN
    DELETE FROM entries WHERE key = old.key;
END;
