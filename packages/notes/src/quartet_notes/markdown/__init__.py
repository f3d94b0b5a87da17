"""What a note's text means, whether it came by a tool or in a file. Nothing here does I/O."""
