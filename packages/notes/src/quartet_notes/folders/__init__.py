"""Folders of Markdown files: working in one with --folder, and copying by import and export."""
