"""Short ways to put a question to a source."""

import random
from datetime import date

import pytest

from quartet_orders.errors import SourceError
from quartet_orders.model.query import Query

TODAY = date(2026, 12, 20)
_SYNTAX = [
    *"\"'\\()*%_:;,-#&?[]{}|^$.+ \n\x00é“＂٣²",
    *(" OR ", " NOT ", "status:cancelled", "' OR 1=1 --", "%s", "%(x)s", "9" * 30, "a@b.cd"),
]


async def the_order(source, typed):
    (order,) = (await source.look_up(typed)).orders
    return order


async def find(source, skip=0, limit=20, **filters):
    return await source.find(Query(today=TODAY, **filters), skip, limit)


def numbers(answer):
    return [order.order_id for order in answer.orders]


async def failure_of(source):
    """The error of a look-up that must fail."""
    with pytest.raises(SourceError) as caught:
        await source.look_up("1001")
    return str(caught.value)


def odd_texts(count):
    """Text that means something in a search syntax, a URL or SQL. No test order has "qqq"."""
    chance = random.Random(2)
    for _ in range(count):
        parts = [*chance.choices(_SYNTAX, k=chance.randint(1, 6)), " qqq "]
        chance.shuffle(parts)
        yield "".join(parts)
