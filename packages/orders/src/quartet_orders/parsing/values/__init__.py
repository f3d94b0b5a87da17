"""Reading one kind of cell, in the spellings that shops and people use."""
