"""Ways to put files in front of the orders server and ask about them."""

import pytest

from quartet_orders import answers
from quartet_orders.reading.sources import Sources
from tests.orders.exports import save


class Desk:
    """A folder of exports, read without the protocol in between."""

    def __init__(self, folder):
        self.folder = folder
        self.sources = Sources([folder])

    def drop(self, content, name="orders.csv", **how):
        save(self.folder / name, content, **how)
        return self

    def order(self, typed):
        return answers.order_status(self.sources.read(), typed)

    def notes(self, typed):
        return " ".join(self.order(typed).notes or ())

    def numbers(self):
        return sorted(record.rows[0].order_id for record in self.sources.read().oldest_first)

    def problems(self):
        return [str(problem) for problem in self.sources.read().problems()]

    def column(self, name, *cells):
        """Orders 1, 2, 3... that differ in one column."""
        rows = [f'{n};packed;"{cell}"\n' for n, cell in enumerate(cells, 1)]
        self.drop(f"order_id;status;{name}\n" + "".join(rows))
        return [self.order(str(n)) for n in range(1, len(cells) + 1)]


@pytest.fixture
def desk(tmp_path):
    return Desk(tmp_path / "exports")
