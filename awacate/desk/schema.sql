-- Format 1 of a desk. Times are ISO 8601, and lists and objects are JSON.

CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;

CREATE TABLE categories (
    number INTEGER PRIMARY KEY,
    label TEXT NOT NULL,
    key TEXT NOT NULL UNIQUE,  -- The label without differences of case and spacing.
    keywords TEXT NOT NULL DEFAULT '[]',
    concept TEXT,  -- Its entry in a vocabulary.
    merged_into TEXT  -- The label that it goes by now.
);

-- Narrow, so that a search can filter many of them quickly. The rest is in `contents`.
CREATE TABLE documents (
    number INTEGER PRIMARY KEY,
    id NOT NULL,
    digest BLOB NOT NULL,  -- Of the title and the text.
    language TEXT NOT NULL,  -- Declared, or else identified.
    draw REAL,  -- Its place in a random order. Corrections from elsewhere have none.
    is_fair INTEGER NOT NULL DEFAULT 0,  -- Whether it is part of a random sample.
    decision INTEGER REFERENCES decisions,  -- The one that stands.
    given_by TEXT NOT NULL DEFAULT 'nobody'  -- As in that decision.
);
CREATE INDEX documents_by_id ON documents (CAST(id AS TEXT), digest);
CREATE INDEX documents_by_digest ON documents (digest);
CREATE INDEX documents_by_language ON documents (language);
CREATE INDEX documents_by_giver ON documents (given_by, is_fair, language, draw);
CREATE INDEX documents_to_draw ON documents (draw) WHERE given_by != 'person';
CREATE INDEX documents_to_draw_by_language ON documents (language, draw) WHERE given_by != 'person';

-- How many documents there are of each kind. The page asks too often for them to be counted.
CREATE TABLE tallies (
    language TEXT NOT NULL,
    given_by TEXT NOT NULL,
    documents INTEGER NOT NULL,
    PRIMARY KEY (language, given_by)
) WITHOUT ROWID;

CREATE TRIGGER document_added AFTER INSERT ON documents BEGIN
    INSERT INTO tallies VALUES (NEW.language, NEW.given_by, 1)
        ON CONFLICT (language, given_by) DO UPDATE SET documents = documents + 1;
END;

CREATE TRIGGER document_changed AFTER UPDATE OF language, given_by ON documents BEGIN
    UPDATE tallies SET documents = documents - 1
        WHERE language = OLD.language AND given_by = OLD.given_by;
    INSERT INTO tallies VALUES (NEW.language, NEW.given_by, 1)
        ON CONFLICT (language, given_by) DO UPDATE SET documents = documents + 1;
END;

CREATE TABLE contents (
    document INTEGER PRIMARY KEY REFERENCES documents,
    added TEXT NOT NULL,
    source TEXT,  -- A file's name. Posted documents have none.
    title TEXT,
    language TEXT,
    date TEXT,
    "group" TEXT,
    fields TEXT NOT NULL,
    text TEXT NOT NULL
);

-- Of each document's folded words, parted by spaces.
CREATE VIRTUAL TABLE words USING fts5 (text, content='', columnsize=0, tokenize='ascii');

-- `actions` and `decisions` are only ever added to.
CREATE TABLE actions (
    number INTEGER PRIMARY KEY,
    who TEXT NOT NULL,
    at TEXT NOT NULL,
    how TEXT NOT NULL
);

CREATE TABLE decisions (
    number INTEGER PRIMARY KEY,
    action INTEGER NOT NULL REFERENCES actions,
    document INTEGER NOT NULL REFERENCES documents,
    labels TEXT,  -- Empty for no category, and NULL where a label was taken back.
    given_by TEXT NOT NULL CHECK (given_by IN ('person', 'model', 'nobody')),
    replaces INTEGER REFERENCES decisions,
    origin INTEGER REFERENCES decisions  -- Where a merge or an undo only passes an earlier label on.
);
CREATE INDEX decisions_by_document ON decisions (document);
CREATE INDEX decisions_by_action ON decisions (action);
CREATE INDEX decisions_for_no_category ON decisions (document) WHERE labels = '[]';
CREATE INDEX decisions_to_learn ON decisions (number) WHERE given_by != 'model';

-- The labels that stand.
CREATE TABLE assignments (
    label TEXT NOT NULL,
    document INTEGER NOT NULL REFERENCES documents,
    is_by_person INTEGER NOT NULL,
    PRIMARY KEY (label, document)
) WITHOUT ROWID;
CREATE INDEX assignments_by_document ON assignments (document);

CREATE TABLE queue (
    document INTEGER NOT NULL REFERENCES documents,
    reason TEXT NOT NULL,
    rank INTEGER NOT NULL,
    note TEXT,
    PRIMARY KEY (document, reason)
) WITHOUT ROWID;
CREATE INDEX queue_in_order ON queue (reason, rank);

CREATE TABLE skips (
    document INTEGER NOT NULL REFERENCES documents,
    who TEXT NOT NULL,
    PRIMARY KEY (document, who)
) WITHOUT ROWID;

CREATE TRIGGER decision_stands AFTER INSERT ON decisions BEGIN
    UPDATE documents SET decision = NEW.number, given_by = NEW.given_by WHERE number = NEW.document;
    DELETE FROM assignments WHERE document = NEW.document;
    INSERT INTO assignments
        SELECT value, NEW.document, NEW.given_by = 'person' FROM json_each(NEW.labels);
END;

CREATE TABLE models (
    number INTEGER PRIMARY KEY,
    fingerprint TEXT NOT NULL UNIQUE,
    at TEXT NOT NULL,
    is_own INTEGER NOT NULL,  -- Whether the desk trained it.
    summary TEXT NOT NULL,
    problems TEXT NOT NULL,  -- Why it did not go live.
    live_at TEXT
);

-- What the work in the background last found.
CREATE TABLE findings (name TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;

-- What other commands, and other programs, read.
CREATE VIEW corpus AS
SELECT d.number, d.id, c.title, c.text, s.labels, c.language, c.date, c."group", c.fields,
    CASE WHEN d.given_by = 'model' THEN 'model'
        WHEN d.given_by = 'person' THEN CASE WHEN d.is_fair THEN 'person' ELSE 'review' END
    END AS labelled_by
FROM documents d
JOIN contents c ON c.document = d.number
LEFT JOIN decisions s ON s.number = d.decision;
