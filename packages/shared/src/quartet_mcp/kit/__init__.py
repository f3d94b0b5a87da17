"""What two or more of Quartet's servers need. There is no protocol in it."""
