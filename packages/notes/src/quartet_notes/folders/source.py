"""A folder of Markdown files, read as notes. Nothing outside the folder is ever opened."""

import hashlib
import os
import unicodedata
from pathlib import Path, PurePosixPath

from quartet_notes import limits
from quartet_notes.errors import NoteError
from quartet_notes.folders.attachments import AttachmentFinder
from quartet_notes.folders.progress import Report
from quartet_notes.markdown import document
from quartet_notes.markdown.meaning import meaning_of
from quartet_notes.model import media, names
from quartet_notes.model.note import (
    NOTE_SUFFIXES,
    Attachment,
    Note,
    check_content,
    file_time,
    is_note_file,
)

NEVER_READ = {".git", ".obsidian", ".trash", "node_modules", "__MACOSX"}


class Folder:
    """Paths are relative to the root, with forward slashes."""

    def __init__(self, root: Path, report: Report) -> None:
        if not root.is_dir():
            raise NoteError(f"{root} is not a folder.")
        self.root = root.resolve()
        self._report = report
        self._described: dict[str, tuple[str, str, int]] = {}  # digest, type and size
        self.notes: list[str] = []
        self._finder = AttachmentFinder(self._scan())
        if not self.notes:
            raise NoteError(f"{root} holds no {', '.join(NOTE_SUFFIXES)} files.")

    def read_note(self, path: str) -> Note:
        if names.UNPRINTABLE.search(path):
            raise NoteError("Its name is not printable text. Rename it.")
        text, encoding = document.decode(self._bytes(path, limits.NOTE_FILE_BYTES))
        if not encoding.startswith("utf") and not text.isascii():
            self._report.remark(path, f"not Unicode, so read as {encoding}. Check its letters.")
        parsed = document.parse(text)
        check_content(parsed.content)
        attachments = []
        for name in meaning_of(parsed.content).embedded_names():
            try:
                if attachment := self._attachment(path, name, parsed.locations.get(name)):
                    attachments.append(attachment)
            except (NoteError, OSError) as error:
                self._report.remark(path, f"{name} was left out. {error}")
        # macOS stores the é of a file name as two characters.
        stem = unicodedata.normalize("NFC", PurePosixPath(path).stem)
        return Note(
            names.clean_title(parsed.title or stem),
            parsed.content,
            names.clean_tags(parsed.tags),
            attachments,
            updated=file_time((self.root / path).stat().st_mtime_ns),
            path=path,
        )

    def read_media(self, attachment: Attachment) -> bytes:
        data = self._bytes(attachment.path, limits.ATTACHMENT_BYTES)
        if hashlib.sha256(data).hexdigest() != attachment.id:
            raise NoteError(f"{attachment.path} changed during the import. Run it again.")
        return data

    def _scan(self) -> list[str]:
        """Find the notes, and return the paths of the other files."""
        others = []

        def unreadable(error: OSError) -> None:
            self._report.fail(str(error.filename), error)

        for directory, folders, files in os.walk(self.root, onerror=unreadable):
            folders[:] = sorted(set(folders) - NEVER_READ)
            parts = Path(directory).relative_to(self.root).parts
            for name in folders:
                if Path(directory, name).is_symlink():
                    self._report.remark("/".join((*parts, name)), "a linked folder; not followed.")
            for name in sorted(files):
                path = "/".join((*parts, name))
                if is_note_file(name) and "/." not in f"/{path}":
                    self.notes.append(path)
                elif not is_note_file(name) and not names.UNPRINTABLE.search(path):
                    others.append(path)
        self.notes.sort(key=lambda path: path.count("/"))  # the shallowest gets a shared name
        return others

    def _attachment(self, note: str, name: str, exported_to: str | None) -> Attachment | None:
        """None if the embed is not of a file, as when one note embeds another."""
        inside = name.removeprefix("file://").removeprefix(self.root.as_posix() + "/")
        path = exported_to if exported_to and exported_to in self._finder else None
        path = path or self._finder.find(inside, note)
        if path is None:
            if media.has_media_suffix(name):
                raise NoteError("It is not in this folder.")
            return None
        if path not in self._described:
            data = self._bytes(path, limits.ATTACHMENT_BYTES)
            digest = hashlib.sha256(data).hexdigest()
            self._described[path] = digest, media.mime_type(data), len(data)
        attachment = Attachment(name, *self._described[path], path)
        if not media.is_media(path, attachment.mime_type):
            raise NoteError("Only images and audio are imported.")
        return attachment

    def _bytes(self, path: str, most: int) -> bytes:
        file = Path(os.path.realpath(self.root / path))
        if not file.is_relative_to(self.root):
            raise NoteError("It is a link to somewhere outside this folder.")
        if not file.is_file():
            raise NoteError("It is not an ordinary file.")
        if file.stat().st_size > most:
            raise NoteError(f"It is larger than {most:,} bytes.")
        return file.read_bytes()
