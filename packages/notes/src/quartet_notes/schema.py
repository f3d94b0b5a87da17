"""The layout of the notebook's file.

Any change here needs a new version and a migration. So does one to `names.key` or
`words.searchable`, whose results are stored.
"""

APPLICATION_ID = int.from_bytes(b"QNot", "big")  # tells our file from other SQLite files
FORMAT_VERSION = 1

STATEMENTS = [
    # Long columns come last, so that listing never has to read past them.
    """CREATE TABLE notes (
        id          INTEGER PRIMARY KEY AUTOINCREMENT,
        key         TEXT NOT NULL,     -- names.key(title)
        trashed     INTEGER NOT NULL,  -- when it was deleted, or 0
        path        TEXT NOT NULL,     -- its place in the folder that it came from, or ''
        revision    INTEGER NOT NULL,
        updated     INTEGER NOT NULL,  -- microseconds since 1970, like every time here
        title       TEXT NOT NULL,
        tags        TEXT NOT NULL,     -- JSON
        attachments TEXT NOT NULL,     -- JSON
        content     TEXT NOT NULL
    )""",
    "CREATE UNIQUE INDEX notes_by_key ON notes (trashed, key)",
    "CREATE INDEX notes_by_time ON notes (trashed, updated)",
    # Earlier revisions. Each text is stored as its difference from the next (see history.py).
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
        PRIMARY KEY (note_id, revision)
    )""",
    # Images and audio, named by their SHA-256, so that notes and revisions share them.
    "CREATE TABLE media (id TEXT PRIMARY KEY, mime_type TEXT NOT NULL, data BLOB NOT NULL)",
    # The next two tables index the notes that are not in the trash.
    """CREATE TABLE tags (
        note_id INTEGER NOT NULL,
        key     TEXT NOT NULL,
        PRIMARY KEY (note_id, key)
    ) WITHOUT ROWID""",
    "CREATE INDEX tags_by_key ON tags (key)",
    # Marks (M*) count as letters, or Hindi and Thai words would fall apart at each vowel.
    """CREATE VIRTUAL TABLE search USING fts5 (
        title, tags, content, tokenize = "porter unicode61 categories 'L* N* M* Co'"
    )""",
    # Which file held which revision at the last import or export (see synced.py).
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
    "CREATE INDEX files_by_digest ON files (digest)",
    # The latest changes, from which every process tells its subscribers (see changes.py).
    """CREATE TABLE changes (
        id     INTEGER PRIMARY KEY,
        time   INTEGER NOT NULL,
        key    TEXT,             -- NULL once the note is destroyed
        listed INTEGER NOT NULL  -- whether the list of notes changed too
    )""",
    """CREATE TRIGGER forget_old_changes AFTER INSERT ON changes WHEN new.id % 100 = 0 BEGIN
        DELETE FROM changes WHERE id <= new.id - 1000;
    END""",
    f"PRAGMA application_id = {APPLICATION_ID}",
    f"PRAGMA user_version = {FORMAT_VERSION}",
]
