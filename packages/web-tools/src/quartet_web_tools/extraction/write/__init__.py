"""Write what is left of a page as Markdown."""
