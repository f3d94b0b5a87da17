"""The server's end: from a line on stdin to your function, and back."""
