"""What a note is: its fields, its names, and the kinds of file that it can embed."""
