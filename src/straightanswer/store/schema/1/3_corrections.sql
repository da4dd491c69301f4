-- Each row holds only what one decision changed, so undoing is deleting a row.
-- Rows belong to no run: an exchange's id is a hash of its text, and so is the same in every run.
CREATE TABLE corrections (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    exchange_id TEXT NOT NULL,
    reviewer TEXT NOT NULL,
    label TEXT,
    -- The coarse label above it, which still applies in a run that has no finer ones.
    clarity TEXT,
    -- Empty to go back to the wording that was read.
    sub_question TEXT,
    not_a_question INTEGER NOT NULL,
    made TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ'))
);

CREATE INDEX corrections_by_exchange ON corrections (exchange_id);

-- Labels given without sight of the model's. They measure the model and never replace its labels.
CREATE TABLE blind_codes (
    exchange_id TEXT NOT NULL,
    coder TEXT NOT NULL,
    label TEXT NOT NULL,
    made TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ')),
    PRIMARY KEY (exchange_id, coder)
) WITHOUT ROWID;

-- A reworded sub-question is transcript text, so it goes with the last run that holds it.
CREATE TRIGGER drop_unused_rewording BEFORE DELETE ON runs
BEGIN
    UPDATE corrections SET sub_question = NULL
    WHERE sub_question IS NOT NULL
        AND exchange_id NOT IN (SELECT exchange_id FROM results WHERE run_id != old.id);
    DELETE FROM corrections WHERE label IS NULL AND sub_question IS NULL AND NOT not_a_question;
END;
