"""A folder of Markdown files, read as notes. Nothing outside the folder is ever opened."""

import hashlib
import os
import posixpath
import unicodedata
from collections import defaultdict
from pathlib import Path, PurePosixPath

from quartet_notes import embeds, limits, markdown, media, names
from quartet_notes.errors import NoteError
from quartet_notes.note import Attachment, Note, check_content
from quartet_notes.report import Report

NOTE_SUFFIXES = (".md", ".markdown", ".mdown", ".mkd", ".txt")
_NEVER_READ = {".git", ".obsidian", ".trash", "node_modules", "__MACOSX"}


class Folder:
    """Paths are relative to the root, with forward slashes."""

    def __init__(self, root: Path, report: Report) -> None:
        if not root.is_dir():
            raise NoteError(f"{root} is not a folder.")
        self.root = root.resolve()
        self._report = report
        self._media_by_name: dict[str, list[str]] = defaultdict(list)
        self._media_by_path: dict[str, str] = {}
        self._described: dict[str, tuple[str, str, int]] = {}  # digest, type and size
        self.notes: list[str] = []
        self._scan()
        if not self.notes:
            raise NoteError(f"{root} holds no {', '.join(NOTE_SUFFIXES)} files.")

    def read_note(self, path: str) -> Note:
        if names.UNPRINTABLE.search(path):
            raise NoteError("Its name is not printable text. Rename it.")
        text, encoding = markdown.decode(self._bytes(path, 5 * limits.NOTE_CHARACTERS))
        if not encoding.startswith("utf") and not text.isascii():
            self._report.remark(path, f"not Unicode, so read as {encoding}. Check its letters.")
        document = markdown.parse(text)
        check_content(document.content)
        attachments = []
        for name in embeds.embedded_names(document.content):
            try:
                attachments.append(self._attachment(path, name, document.locations.get(name)))
            except (NoteError, OSError) as error:
                self._report.remark(path, f"{name} was left out. {error}")
        # macOS stores the é of a file name as two characters.
        stem = unicodedata.normalize("NFC", PurePosixPath(path).stem)
        return Note(
            names.clean_title(document.title or stem),
            document.content,
            names.clean_tags(document.tags),
            attachments,
            updated=max(1, (self.root / path).stat().st_mtime_ns // 1000),
            path=path,
        )

    def read_media(self, attachment: Attachment) -> bytes:
        data = self._bytes(attachment.path, limits.ATTACHMENT_BYTES)
        if hashlib.sha256(data).hexdigest() != attachment.id:
            raise NoteError(f"{attachment.path} changed during the import. Run it again.")
        return data

    def _scan(self) -> None:
        def unreadable(error: OSError) -> None:
            self._report.fail(str(error.filename), error)

        for directory, folders, files in os.walk(self.root, onerror=unreadable):
            folders[:] = sorted(set(folders) - _NEVER_READ)
            parts = Path(directory).relative_to(self.root).parts
            for name in folders:
                if Path(directory, name).is_symlink():
                    self._report.remark("/".join((*parts, name)), "a linked folder; not followed.")
            for name in sorted(files):
                path = "/".join((*parts, name))
                if embeds.is_media(name) and not names.UNPRINTABLE.search(path):
                    self._media_by_name[names.key(name)].append(path)
                    self._media_by_path[path] = path
                    self._media_by_path.setdefault(names.key(path), path)
                elif name.lower().endswith(NOTE_SUFFIXES) and "/." not in f"/{path}":
                    self.notes.append(path)
        self.notes.sort(key=lambda path: path.count("/"))  # the shallowest gets a shared name

    def _attachment(self, note: str, name: str, exported_to: str | None) -> Attachment:
        path = self._locate(note, name, exported_to)
        if path not in self._described:
            data = self._bytes(path, limits.ATTACHMENT_BYTES)
            digest = hashlib.sha256(data).hexdigest()
            self._described[path] = digest, media.mime_type(data), len(data)
        return Attachment(name, *self._described[path], path)

    def _locate(self, note: str, name: str, exported_to: str | None) -> str:
        """Look a name up among the files that the scan found. It is never used as a path."""
        name = name.removeprefix("file://").removeprefix(self.root.as_posix() + "/")
        beside = posixpath.normpath(posixpath.join(posixpath.dirname(note), name))
        for path in (exported_to or beside, beside, name.lstrip("/")):
            if found := self._media_by_path.get(path) or self._media_by_path.get(names.key(path)):
                return found
        # Obsidian names a file by as little of the end of its path as tells it apart.
        ending = "/" + names.key(name.lstrip("/"))
        namesakes = self._media_by_name.get(names.key(posixpath.basename(name)), [])
        if found_all := [path for path in namesakes if names.key(path).endswith(ending)]:
            return max(found_all, key=lambda path: len(posixpath.commonpath([path, note])))
        raise NoteError("It is not in this folder.")

    def _bytes(self, path: str, most: int) -> bytes:
        file = Path(os.path.realpath(self.root / path))
        if not file.is_relative_to(self.root):
            raise NoteError("It is a link to somewhere outside this folder.")
        if not file.is_file():
            raise NoteError("It is not an ordinary file.")
        if file.stat().st_size > most:
            raise NoteError(f"It is larger than {most:,} bytes.")
        return file.read_bytes()
