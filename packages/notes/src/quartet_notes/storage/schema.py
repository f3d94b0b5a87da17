"""The tables of the notebook's file, as a new one gets them.

Any change here needs a new step in migrations.py. So does a change to what index.py stores.
"""

# These tell our two kinds of file from each other, and from other programs' SQLite files.
NOTEBOOK_ID = int.from_bytes(b"QNot", "big")
FOLDER_INDEX_ID = int.from_bytes(b"QDir", "big")

NOTES = [
    # Long columns come last, so that listing never has to read past them.
    """CREATE TABLE notes (
        id          INTEGER PRIMARY KEY AUTOINCREMENT,
        key         TEXT NOT NULL,     -- names.key(title)
        trashed     INTEGER NOT NULL,  -- when it was deleted, or 0
        path        TEXT NOT NULL,
        revision    INTEGER NOT NULL,
        updated     INTEGER NOT NULL,  -- microseconds since 1970, like every time here
        title       TEXT NOT NULL,
        tags        TEXT NOT NULL,     -- JSON
        attachments TEXT NOT NULL,     -- JSON
        content     TEXT NOT NULL
    )""",
    # Not unique: on Linux, a folder can hold both Plan.md and plan.md.
    "CREATE INDEX notes_by_key ON notes (trashed, key)",
    "CREATE INDEX notes_by_time ON notes (trashed, updated)",
    # Earlier revisions. Each text is stored as its difference from the next: see deltas.py.
    """CREATE TABLE history (
        note_id     INTEGER NOT NULL REFERENCES notes ON DELETE CASCADE,
        revision    INTEGER NOT NULL,
        updated     INTEGER NOT NULL,
        title       TEXT NOT NULL,
        tags        TEXT NOT NULL,
        attachments TEXT NOT NULL,
        head        INTEGER NOT NULL,
        tail        INTEGER NOT NULL,
        middle      TEXT NOT NULL,
        copies      TEXT NOT NULL DEFAULT '[]',
        PRIMARY KEY (note_id, revision)
    )""",
    # Images and audio, named by their SHA-256, so that notes and revisions share them.
    "CREATE TABLE media (id TEXT PRIMARY KEY, mime_type TEXT NOT NULL, data BLOB NOT NULL)",
    # Which file held which revision at the last import or export: see folders/copies.py.
    """CREATE TABLE files (
        folder   TEXT NOT NULL,
        path     TEXT NOT NULL,
        note_id  INTEGER NOT NULL REFERENCES notes ON DELETE CASCADE,
        revision INTEGER NOT NULL,
        digest   TEXT NOT NULL,
        written  TEXT,
        PRIMARY KEY (folder, path)
    )""",
    "CREATE INDEX files_by_note ON files (note_id)",
    # The latest changes, from which every process tells its subscribers: see feed.py.
    """CREATE TABLE changes (
        id     INTEGER PRIMARY KEY,
        time   INTEGER NOT NULL,
        key    TEXT,             -- NULL if any note may have changed
        listed INTEGER NOT NULL  -- whether the list of notes changed too
    )""",
    """CREATE TRIGGER forget_old_changes AFTER INSERT ON changes WHEN new.id % 100 = 0 BEGIN
        DELETE FROM changes WHERE id <= new.id - 1000;
    END""",
]

# Used with --folder only: see vault/records.py.
VAULT = [
    "CREATE TABLE vault (root TEXT NOT NULL)",
    """CREATE TABLE vault_files (
        note_id  INTEGER PRIMARY KEY REFERENCES notes ON DELETE CASCADE,
        path     TEXT UNIQUE,  -- NULL if a tool deleted the file
        stamp    TEXT,         -- NULL if the file is gone
        digest   TEXT NOT NULL,
        encoding TEXT NOT NULL,
        mode     INTEGER NOT NULL
    )""",
    "CREATE INDEX vanished_files ON vault_files (digest) WHERE stamp IS NULL",
]

# Marks (M*) count as letters, or Hindi and Thai words would fall apart at each vowel.
_WORDS = "unicode61 categories 'L* N* M* Co'"

# All of this can be built again from the notes: see index.py.
INDEX = [
    """CREATE TABLE catalog (
        note_id  INTEGER PRIMARY KEY REFERENCES notes ON DELETE CASCADE,
        location TEXT NOT NULL,  -- Work/Plan
        folder   TEXT NOT NULL,  -- names.key("Work")
        all_tags TEXT NOT NULL   -- JSON: those given, and those in the text
    )""",
    "CREATE INDEX catalog_by_folder ON catalog (folder)",
    """CREATE TABLE names (
        note_id  INTEGER NOT NULL REFERENCES notes ON DELETE CASCADE,
        address  TEXT NOT NULL,  -- work/plan
        is_alias INTEGER NOT NULL,
        name     TEXT NOT NULL,  -- plan
        PRIMARY KEY (note_id, address)
    ) WITHOUT ROWID""",
    "CREATE INDEX names_by_name ON names (name, is_alias)",
    # The other tables leave out the notes in the trash.
    """CREATE TABLE tags (
        note_id INTEGER NOT NULL,
        key     TEXT NOT NULL,
        PRIMARY KEY (note_id, key)
    ) WITHOUT ROWID""",
    "CREATE INDEX tags_by_key ON tags (key)",
    """CREATE TABLE links (
        note_id   INTEGER NOT NULL,
        reference TEXT NOT NULL,  -- the address in the link
        name      TEXT NOT NULL,  -- its last part
        PRIMARY KEY (note_id, reference)
    ) WITHOUT ROWID""",
    "CREATE INDEX links_by_name ON links (name)",
    f"""CREATE VIRTUAL TABLE search USING fts5 (
        title, tags, content, tokenize = "porter {_WORDS}")""",
    f"""CREATE VIRTUAL TABLE stems USING fts5 (title, content, tokenize = "{_WORDS}")""",
]
