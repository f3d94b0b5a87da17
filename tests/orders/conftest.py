"""Ways to put files in front of the orders server and ask about them."""

import asyncio

import pytest

from quartet_orders.model.query import Query
from quartet_orders.service import Service
from quartet_orders.sources.files import source
from stand_ins.order_exports import save


class Desk:
    """A folder of exports, read without the protocol in between."""

    def __init__(self, folder):
        self.folder = folder
        self.serve(folder)

    def serve(self, *paths, layouts=(), date_order=None):
        self.service = Service([source.FileSource(paths, layouts, date_order)])
        return self

    def drop(self, content, name="orders.csv", **how):
        save(self.folder / name, content, **how)
        return self

    def order(self, typed):
        return asyncio.run(self.service.look_up(typed)).structured

    def notes(self, typed):
        return " ".join(self.order(typed).notes or ())

    def find(self, cursor=None, **filters):
        return asyncio.run(self.service.find(Query(**filters), cursor)).structured

    def found(self, **filters):
        return [order.order_id for order in self.find(**filters).orders]

    def summary(self):
        return asyncio.run(self.service.summary()).structured

    def numbers(self):
        return sorted(self.found())

    def problems(self):
        return self.summary().problems

    def column(self, name, *cells):
        """Orders 1, 2, 3... that differ in one column."""
        rows = [f'{n};packed;"{cell}"\n' for n, cell in enumerate(cells, 1)]
        self.drop(f"order_id;status;{name}\n" + "".join(rows))
        return [self.order(str(n)) for n in range(1, len(cells) + 1)]


@pytest.fixture
def desk(tmp_path, monkeypatch):
    monkeypatch.setattr(source, "TRUST_SECONDS", 0)
    return Desk(tmp_path / "exports")
