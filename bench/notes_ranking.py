"""Score the notes server's search on public test collections, through its own tools.

Run as `python -m bench.notes_ranking DIR...`. Each DIR holds one collection in BEIR's layout:
`corpus.jsonl`, `queries.jsonl` and `qrels/test.tsv`. No collection is part of this project.
"""

import argparse
import csv
import math
import statistics
import tempfile
from collections import defaultdict
from pathlib import Path

import msgspec

from bench.driver import Json, StdioDriver, installed, print_table
from quartet_notes import limits
from quartet_notes.model import names

DEPTH = 10


def records(path: Path) -> list[Json]:
    return msgspec.json.Decoder(Json).decode_lines(path.read_bytes())


def judgements(path: Path) -> dict[str, dict[str, int]]:
    """For each question, the grade of each relevant document."""
    grades: dict[str, dict[str, int]] = defaultdict(dict)
    with path.open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file, delimiter="\t"):
            if int(row["score"]) > 0:
                grades[row["query-id"]][row["corpus-id"]] = int(row["score"])
    return grades


def save_all(server: StdioDriver, documents: list[Json]) -> dict[str, str]:
    """Save each document as a note, and return the documents' ids by their notes' keys."""
    ids: dict[str, str] = {}
    for document in documents:
        title = document.get("title", "")[: limits.TITLE_CHARACTERS - 50]
        if not title.strip() or names.key(title) in ids:
            title = f"{title} [{document['_id']}]"
        server.call("save_note", title=title, content=document["text"])
        ids[names.key(title)] = document["_id"]
    return ids


def discounted_gain(grades: list[int]) -> float:
    return sum(grade / math.log2(rank + 1) for rank, grade in enumerate(grades[:DEPTH], start=1))


def score(collection: Path) -> list[str]:
    questions = {query["_id"]: query["text"] for query in records(collection / "queries.jsonl")}
    gains, hits = [], []
    with (
        tempfile.TemporaryDirectory() as scratch,
        StdioDriver([installed("quartet-notes"), "--db", f"{scratch}/notes.db"]) as server,
    ):
        ids = save_all(server, records(collection / "corpus.jsonl"))
        for question, grades in judgements(collection / "qrels" / "test.tsv").items():
            query = questions[question][: limits.QUERY_CHARACTERS]
            page = server.call("search_notes", query=query, limit=DEPTH)["structuredContent"]
            found = [grades.get(ids[names.key(note["title"])], 0) for note in page["notes"]]
            best = sorted(grades.values(), reverse=True)
            gains.append(discounted_gain(found) / discounted_gain(best))
            hits.append(any(found))
    means = f"{statistics.mean(gains):.3f}", f"{statistics.mean(hits):.0%}"
    return [collection.name, f"{len(ids):,}", f"{len(gains):,}", *means]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("collections", type=Path, nargs="+", metavar="DIR")
    header = ["Collection", "Notes", "Questions", f"nDCG@{DEPTH}", f"An answer in the top {DEPTH}"]
    print_table("Notes: search ranking", header, list(map(score, parser.parse_args().collections)))


if __name__ == "__main__":
    main()
