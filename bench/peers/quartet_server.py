"""A one-tool server on our protocol package, which answers from a dictionary as the peers do."""

from pathlib import Path

import msgspec

from quartet_mcp import Result, Server


class Item(msgspec.Struct):
    name: str
    quantity: int


class Order(msgspec.Struct):
    order_id: str
    status: str
    shop_status: str
    payment: str
    customer: str
    email: str
    ordered_on: str
    expected_delivery: str
    carrier: str
    items: list[Item]
    units: int
    total: str
    currency: str
    source: str
    as_of: str
    notes: list[str]


RESULT = msgspec.json.decode(Path(__file__).with_name("order.json").read_bytes())
ORDER = msgspec.convert(RESULT["structuredContent"], Order)
RESULTS = {"1042": Result(ORDER, [RESULT["content"][0]["text"]])}
server = Server("quartet")


@server.tool
async def get_order_status(order_id: str) -> Result[Order]:
    """Look up one order."""
    return RESULTS[order_id]


server.run()
