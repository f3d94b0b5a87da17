"""Text as search sees it: folded words, their stems, likely typos, and snippets."""
