"""What an edit and a rename do to the text of notes."""
