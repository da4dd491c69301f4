-- The static part of prompts, each held once however many calls share it.
CREATE TABLE system_prompts (
    hash TEXT PRIMARY KEY,
    text TEXT NOT NULL
);

-- What was asked of a model. The key covers endpoint, model, settings, messages and sample number.
CREATE TABLE calls (
    key TEXT PRIMARY KEY,
    model TEXT NOT NULL,
    system_hash TEXT NOT NULL,
    user TEXT NOT NULL,
    settings TEXT NOT NULL
);
CREATE INDEX calls_by_system_prompt ON calls (system_hash);

-- Every reply that was paid for. One with a problem is kept for the trace and never served.
CREATE TABLE replies (
    id INTEGER PRIMARY KEY,
    key TEXT NOT NULL REFERENCES calls ON DELETE CASCADE,
    -- The run that paid, which may since have been deleted.
    paid_by INTEGER NOT NULL,
    -- Identifies a batch result, which every replay meets again. Null for a live call.
    receipt TEXT,
    received TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%S+00:00')),
    text TEXT NOT NULL,
    problem TEXT,
    input_tokens INTEGER NOT NULL,
    cached_tokens INTEGER NOT NULL,
    output_tokens INTEGER NOT NULL,
    estimated INTEGER NOT NULL,
    cost REAL,
    seconds REAL,
    UNIQUE (key, receipt)
);

CREATE TABLE run_calls (
    key TEXT NOT NULL,
    run_id INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    stage TEXT NOT NULL,
    PRIMARY KEY (key, run_id)
) WITHOUT ROWID;

CREATE TRIGGER drop_unused_call AFTER DELETE ON run_calls
WHEN NOT EXISTS (SELECT 1 FROM run_calls WHERE key = old.key)
BEGIN
    DELETE FROM calls WHERE key = old.key;
END;

CREATE TRIGGER drop_unused_system_prompt AFTER DELETE ON calls
WHEN NOT EXISTS (SELECT 1 FROM calls WHERE system_hash = old.system_hash)
BEGIN
    DELETE FROM system_prompts WHERE hash = old.system_hash;
END;

-- Jobs given to a provider's batch API whose results have not been fetched.
CREATE TABLE batches (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    model_identity TEXT NOT NULL,
    -- JSON: the provider's record of the job. Null until the provider has confirmed it.
    handle TEXT
);

CREATE TABLE batch_requests (
    key TEXT NOT NULL REFERENCES calls ON DELETE CASCADE,
    attempt INTEGER NOT NULL,
    batch_id INTEGER NOT NULL,
    -- JSON: the reply or the error. Null while the batch runs.
    outcome TEXT,
    PRIMARY KEY (key, attempt)
);
