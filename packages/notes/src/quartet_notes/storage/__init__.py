"""The SQLite file: opening it, its tables, its migrations, revisions and backups."""
