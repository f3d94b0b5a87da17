"""Questions to the index: a note by its name, its links, lists, and ranked search."""
