-- The rounds of a prompt repair, which is a run of its own.
CREATE TABLE rounds (
    run_id INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    number INTEGER NOT NULL,
    -- JSON: the prompts, the diagnosis, the patch, the scores and whether it was kept.
    record TEXT NOT NULL,
    PRIMARY KEY (run_id, number)
);
