"""Bringing the index up to date with the files. Changes go one way only, and no file is written.

- A pass compares each file's stamp with the recorded one, and reads the files that differ.
- A changed file becomes a new revision, so the change can be undone like one of our own.
- A file that is gone puts its note in the trash. If it comes back, at the same path or with the
  same bytes at another, it is the same note, with its history. That also covers editors that
  save by removing the file and writing a new one.
- Files are read with no lock held, and stored in batches. Each batch first checks that its files
  have not changed since, because another host may have stored something newer.
- Other editors save by emptying the file and then filling it. An edit of ours in between would
  lose their save, so a file that has become empty is given a moment before it is believed.
- A file that cannot be read is remembered with the reason. It is never taken for deleted.
"""

import asyncio
import functools
from collections.abc import Callable, Iterable
from pathlib import Path

from quartet_notes.errors import NoteError, reason
from quartet_notes.folders.attachments import AttachmentFinder
from quartet_notes.model.note import Note
from quartet_notes.storage import rows, writer
from quartet_notes.storage.database import Database
from quartet_notes.storage.sql import Sql
from quartet_notes.storage.store import Progress
from quartet_notes.vault import paths, records, scanning
from quartet_notes.vault.files import Files
from quartet_notes.vault.records import Record
from quartet_notes.vault.scanning import Reading, Scan

_BATCH_FILES = 500
_BATCH_CHARACTERS = 2_000_000
_REFILL_SECONDS = 0.5
_NO_BYTES = scanning.digest_of(b"")


class Indexer:
    def __init__(self, root: Path, database: Database, progress: Progress) -> None:
        self._root, self._database, self._progress = root, database, progress
        self.scan = Scan()
        self.attachments = AttachmentFinder([])
        self.unreadable: dict[str, str] = {}
        self.to_try_again: set[str] = set()
        """Files that were locked, or that changed while we read them."""
        self._stamps_of_refused: dict[str, str | None] = {}

    async def whole_pass(self, suspects: set[str]) -> None:
        """The suspects are read whatever their stamps say."""
        async with self._database.reading() as sql:
            known = await records.stamps(sql)
        scan = await self._scan(len(known))
        unseen = tuple(folder for folder in scan.skipped if folder.endswith("/"))
        gone = [path for path in known.keys() - scan.stamps.keys() if not path.startswith(unseen)]
        for start in range(0, len(gone), _BATCH_FILES):
            await self._trash(gone[start : start + _BATCH_FILES], scan)
        self.unreadable = {p: why for p, why in self.unreadable.items() if p in scan.stamps}
        changed = [
            path
            for path, stamp in scan.stamps.items()
            if path in suspects or stamp not in (known.get(path), self._stamps_of_refused.get(path))
        ]
        await self.read_files(sorted(changed))
        if scan.other_files != self.scan.other_files:
            self.attachments = AttachmentFinder(scan.other_files)
        self.scan = scan

    async def read_files(self, changed: list[str]) -> None:
        done = 0
        while done < len(changed):
            self._progress(done, len(changed), "Reading the folder")
            batch = changed[done : done + _BATCH_FILES]
            readings, tried = await asyncio.to_thread(self._read, batch)
            async with self._database.reading() as sql:
                known = await records.at_paths(sql, batch)
            readings = [each for each in readings if _is_news(each, known.get(each.path))]
            if any(_has_been_emptied(each, known.get(each.path)) for each in readings):
                await asyncio.sleep(_REFILL_SECONDS)
            if readings:
                async with self._database.writing() as sql:
                    await self._store(sql, readings)
            done += tried

    async def _scan(self, known_notes: int) -> Scan:
        try:
            scan = await asyncio.to_thread(scanning.scan, self._root)
        except OSError as error:
            raise NoteError(f"The folder {self._root} cannot be read. {reason(error)}") from error
        if scan.is_empty and known_notes > 1:
            raise NoteError(
                f"The folder {self._root} is empty, but it had {known_notes:,} notes. Is its "
                "drive connected? If it was emptied on purpose, put any file in it."
            )
        return scan

    def _read(self, batch: Iterable[str]) -> tuple[list[Reading], int]:
        """As many as make a batch, and how many paths that took."""
        readings, size, tried = [], 0, 0
        locate = functools.cache(Files(self._root).locate)  # once for each folder
        for path in batch:
            tried += 1
            if reading := self._read_one(path, locate):
                readings.append(reading)
                size += len(reading.content)
            if size > _BATCH_CHARACTERS:
                break
        return readings, tried

    def _read_one(self, path: str, locate: Callable[[str], Path]) -> Reading | None:
        self.unreadable.pop(path, None)
        self._stamps_of_refused.pop(path, None)
        stamp = scanning.stamp_at(self._root, path)
        try:
            folder, _, name = path.rpartition("/")
            return scanning.read(locate(folder) / name, path)
        except NoteError as error:
            self.unreadable[path], self._stamps_of_refused[path] = str(error), stamp
        except OSError as error:
            if not isinstance(error, FileNotFoundError):
                self.unreadable[path] = reason(error)
            self.to_try_again.add(path)
        return None

    async def _trash(self, gone: list[str], scan: Scan) -> None:
        async with self._database.writing() as sql:
            for path, record in (await records.at_paths(sql, gone)).items():
                note = await rows.with_id(sql, record.note_id)
                if note and not note.trashed and not self._has_come_back(path, scan):
                    await writer.move_to_trash(sql, note)
                    await records.save(sql, [record._replace(stamp=None)])

    def _has_come_back(self, path: str, scan: Scan) -> bool:
        """Where the disk ignores case, a renamed file still answers to its old name."""
        stamp = scanning.stamp_at(self._root, path)
        if stamp is None or any(f"{path}/".startswith(f"{link}/") for link in scan.skipped):
            return False
        return not any(other.casefold() == path.casefold() for other in scan.stamps)

    async def _store(self, sql: Sql, readings: list[Reading]) -> None:
        stale = {r.path for r in readings if scanning.stamp_at(self._root, r.path) != r.stamp}
        self.to_try_again |= stale
        readings = [reading for reading in readings if reading.path not in stale]
        known = await self._records_for(sql, readings)
        note_ids = {path: record.note_id for path, record in known.items()}
        readings = [
            await _revise(sql, known[each.path], each) if each.path in known else each
            for each in readings
        ]
        new = [_note_from(reading) for reading in readings if reading.path not in known]
        note_ids |= {note.path: note.id for note in await writer.create(sql, new)}
        await records.save(sql, [Record(note_ids[each.path], *each[:5]) for each in readings])

    async def _records_for(self, sql: Sql, readings: list[Reading]) -> dict[str, Record]:
        """What we knew of each file: at its path, or else where it was before it moved."""
        known = await records.at_paths(sql, [reading.path for reading in readings])
        unknown = [r for r in readings if r.path not in known and r.digest != _NO_BYTES]
        moved = {
            record.digest: record
            for record in await records.vanished(sql, [reading.digest for reading in unknown])
            if record.path not in known
        }
        for reading in unknown:
            if reading.digest in moved:
                known[reading.path] = moved.pop(reading.digest)
        return known


def _is_news(reading: Reading, record: Record | None) -> bool:
    return record is None or (record.stamp, record.digest) != (reading.stamp, reading.digest)


def _has_been_emptied(reading: Reading, record: Record | None) -> bool:
    return reading.digest == _NO_BYTES and record is not None and record.digest != _NO_BYTES


def _note_from(reading: Reading) -> Note:
    title = paths.title_of(reading.path)
    return Note(title, reading.content, updated=reading.modified, path=reading.path)


async def _revise(sql: Sql, record: Record, reading: Reading) -> Reading:
    """Returns the reading as it was stored. Bytes that we know keep the encoding that they had."""
    [note] = await rows.select(sql, "id = ?", record.note_id)
    if reading.digest == record.digest:
        reading = reading._replace(content=note.content, encoding=record.encoding)
    if note.trashed:
        note = await writer.take_from_trash(sql, note)
    await writer.revise(sql, note, _note_from(reading), reading.modified)
    return reading
