"""The --folder mode: the user's Markdown files are the notes, and SQLite only follows them."""
