"""The format of release 1.0."""

from tdt_app.store.schema.step import Step

_SQL = """
CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;

CREATE TABLE documents (
    row INTEGER PRIMARY KEY,            -- 0, 1, 2... in order of arrival; never reused
    id TEXT UNIQUE,                     -- NULL once deleted, or replaced by a different text
    digest INTEGER NOT NULL,            -- of the title and text
    title TEXT NOT NULL,
    date REAL,                          -- seconds since 1970, like every time here
    arrived REAL NOT NULL,
    source TEXT,
    url TEXT,
    backlog INTEGER NOT NULL,           -- imported, or already in its source when that was added
    story INTEGER NOT NULL,
    is_new INTEGER NOT NULL,
    novelty REAL NOT NULL,
    copy_of INTEGER,
    arrival TEXT NOT NULL,              -- the decision on arrival: JSON [[topic, probability, accepted], ...]
    status TEXT NOT NULL,               -- the current decision, with `muted`, `confidence` and `claims`
    muted INTEGER NOT NULL,
    confidence REAL NOT NULL,
    read INTEGER NOT NULL DEFAULT 0,
    starred INTEGER NOT NULL DEFAULT 0,
    note TEXT NOT NULL DEFAULT ''
);
CREATE INDEX documents_by_story ON documents (story);
CREATE INDEX documents_by_original ON documents (copy_of) WHERE copy_of IS NOT NULL;
CREATE TABLE texts (row INTEGER PRIMARY KEY, text TEXT NOT NULL, meta TEXT);
CREATE TABLE revisions (
    row INTEGER NOT NULL,               -- the document as it is now
    replaced REAL NOT NULL,
    title TEXT NOT NULL,
    text TEXT NOT NULL,
    former_row INTEGER                  -- where the old text and its labels stayed, if the new one is different
);
CREATE INDEX revisions_by_row ON revisions (row);
CREATE TABLE deleted (row INTEGER PRIMARY KEY, id_digest INTEGER);
CREATE INDEX deleted_by_id ON deleted (id_digest);

CREATE TABLE actions (
    id INTEGER PRIMARY KEY,
    time REAL NOT NULL,
    author TEXT NOT NULL,
    name TEXT NOT NULL,
    kind TEXT NOT NULL,                 -- do, undo or redo
    target INTEGER                      -- the action undone or redone
);
CREATE TABLE changes (action INTEGER NOT NULL, of_table TEXT NOT NULL, removed TEXT NOT NULL, added TEXT NOT NULL);
CREATE INDEX changes_by_action ON changes (action);

CREATE TABLE topics (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL,
    keywords TEXT NOT NULL,
    rules TEXT NOT NULL,                -- JSON {always, require, never}
    lean REAL NOT NULL,
    paused_at INTEGER,                  -- the first row that it leaves alone
    muted INTEGER NOT NULL,
    notify INTEGER NOT NULL,
    colour INTEGER NOT NULL
);
CREATE TABLE verdicts (
    topic INTEGER NOT NULL,
    row INTEGER NOT NULL,
    relevant INTEGER NOT NULL,
    time REAL NOT NULL,
    origin TEXT NOT NULL,               -- analyst, import or audit
    probability REAL,                   -- the filter's word before the first verdict on this pair, if it had one
    accepted INTEGER,
    PRIMARY KEY (topic, row)
) WITHOUT ROWID;
CREATE INDEX verdicts_by_row ON verdicts (row);
CREATE TABLE labelled (
    row INTEGER PRIMARY KEY,
    last_topic INTEGER NOT NULL,        -- short of a verdict, the document is in no topic up to this one
    representative INTEGER NOT NULL,
    time REAL NOT NULL,
    origin TEXT NOT NULL
);

CREATE TABLE audits (                   -- documents drawn for the audit; their verdicts are the answers
    topic INTEGER NOT NULL,
    turn INTEGER NOT NULL,
    row INTEGER NOT NULL,
    moment REAL NOT NULL,               -- the time of the last verdict before the draw
    probability REAL NOT NULL,          -- the filter's word at the draw
    accepted INTEGER NOT NULL,
    weight REAL NOT NULL,               -- one over the chance of being drawn
    open_accepted REAL NOT NULL,        -- how many unjudged documents the filter then accepted, and rejected
    open_rejected REAL NOT NULL,
    skipped INTEGER NOT NULL,
    PRIMARY KEY (topic, turn)
) WITHOUT ROWID;
CREATE TABLE proofs (                   -- the stages of each topic's stopping test
    topic INTEGER NOT NULL,
    stage INTEGER NOT NULL,
    pool BLOB NOT NULL,                 -- the rows then unjudged, shuffled, as little-endian 32-bit integers
    read INTEGER,                       -- how far it had been read when the next stage began
    PRIMARY KEY (topic, stage)
);

CREATE TABLE claims (
    row INTEGER NOT NULL,
    topic INTEGER NOT NULL,
    probability REAL NOT NULL,
    accepted INTEGER NOT NULL,          -- 0: unsure
    PRIMARY KEY (row, topic)
) WITHOUT ROWID;
CREATE INDEX claims_by_topic ON claims (topic, accepted);
CREATE TABLE routed (                   -- one row at most: the decisions from `first_row` on are this filter's
    one INTEGER PRIMARY KEY CHECK (one = 1),
    signature TEXT,
    first_row INTEGER NOT NULL
);
CREATE VIRTUAL TABLE search USING fts5 (
    title, text, content='', columnsize=0, tokenize='porter unicode61 remove_diacritics 2'
);
INSERT INTO search (search, rank) VALUES ('automerge', 16), ('crisismerge', 32), ('hashsize', 16000000);
CREATE TABLE sources (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    kind TEXT NOT NULL,                 -- folder or feed
    location TEXT NOT NULL,             -- a path, or an address without credentials
    private_address TEXT,               -- the address with them, if it has any
    scope TEXT NOT NULL,                -- the first location, which begins the ids of a feed's documents
    name TEXT NOT NULL,
    group_name TEXT NOT NULL DEFAULT '',
    interval REAL NOT NULL,
    paused INTEGER NOT NULL DEFAULT 0,
    full_text INTEGER NOT NULL DEFAULT 0,
    segment INTEGER NOT NULL DEFAULT 0,
    columns TEXT NOT NULL DEFAULT '{}',
    caught_up INTEGER NOT NULL DEFAULT 0,   -- its first backlog has been read
    checked REAL,
    last_new REAL,
    next_check REAL NOT NULL DEFAULT 0,
    not_before REAL NOT NULL DEFAULT 0,     -- as the server asked
    failures INTEGER NOT NULL DEFAULT 0,
    error TEXT NOT NULL DEFAULT '',
    etag TEXT NOT NULL DEFAULT '',
    modified TEXT NOT NULL DEFAULT ''
);
CREATE TABLE ledger (                   -- each file of a watched folder, as it was last read
    source INTEGER NOT NULL,
    path TEXT NOT NULL,                 -- relative to the folder
    size INTEGER NOT NULL,
    modified INTEGER NOT NULL,          -- nanoseconds
    digest TEXT NOT NULL,
    scope TEXT NOT NULL,                -- begins its documents' ids
    resume INTEGER,                     -- the byte where reading goes on if it grows
    PRIMARY KEY (source, path)
) WITHOUT ROWID;
CREATE TABLE feed_items (               -- digests only, never an item's words
    source INTEGER NOT NULL,
    key TEXT NOT NULL,
    guid TEXT NOT NULL,
    link TEXT NOT NULL,
    title TEXT NOT NULL,
    text TEXT NOT NULL,
    date TEXT NOT NULL,
    sketch BLOB NOT NULL,
    UNIQUE (source, key)
);
CREATE INDEX feed_items_by_guid ON feed_items (source, guid);
CREATE INDEX feed_items_by_link ON feed_items (source, link);
CREATE INDEX feed_items_by_text ON feed_items (source, text);
CREATE TABLE problems (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    source INTEGER NOT NULL,            -- 0: imported once
    item TEXT NOT NULL,                 -- what a retry reads: a ledger path, a feed item's key, or an import as JSON
    path TEXT NOT NULL,
    cause TEXT NOT NULL,
    message TEXT NOT NULL,
    time REAL NOT NULL,
    UNIQUE (source, item, path, message)
);

CREATE TABLE story_merges (absorbed INTEGER PRIMARY KEY, survivor INTEGER NOT NULL);
CREATE TABLE story_marks (              -- the stories that the analyst has edited
    story INTEGER PRIMARY KEY,
    name TEXT,
    muted INTEGER NOT NULL
);
CREATE TABLE placements (               -- the documents that the analyst has moved
    row INTEGER PRIMARY KEY,
    story INTEGER NOT NULL,
    former INTEGER NOT NULL
);
CREATE TABLE embeddings (row INTEGER NOT NULL, model TEXT NOT NULL, vector BLOB NOT NULL, UNIQUE (row, model));
CREATE TRIGGER text_changed AFTER UPDATE ON texts BEGIN DELETE FROM embeddings WHERE row = old.row; END;
CREATE TABLE caches (name TEXT NOT NULL, part INTEGER NOT NULL, data BLOB NOT NULL, PRIMARY KEY (name, part));
"""

STEP = Step(
    _SQL,
    primary=(
        *("settings", "documents", "texts", "revisions", "deleted", "actions", "changes"),
        *("topics", "verdicts", "labelled", "audits", "proofs", "story_merges", "story_marks", "placements"),
        *("sources", "ledger", "feed_items", "problems"),
    ),
    caches=("claims", "routed", "search", "embeddings", "caches"),
)
