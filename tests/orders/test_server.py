"""The server as a host sees it."""

import asyncio
import json
import subprocess
import sys
import threading
from operator import itemgetter
from pathlib import Path

import jsonschema
import pytest

from quartet_mcp import ProtocolError
from quartet_mcp.client import Client
from quartet_mcp.links import InProcess, Subprocess
from quartet_orders.server import create_server
from quartet_orders.settings import Settings
from quartet_orders.sources.files import folder, source
from stand_ins.order_exports import FIRST_ORDER, save, save_shopify
from tests.support import installed


def connect(*paths):
    return Client(InProcess(create_server(Settings(source=paths))))


async def status(client, order_id):
    return await client.call_tool("get_order_status", {"order_id": order_id})


def text(result):
    return result["content"][0]["text"]


@pytest.mark.parametrize("typed", ["1042", "#1042", 1042, " Order #1042 ", "１０４２", "1042.0"])
async def test_the_sample_shop_answers(typed):
    async with connect() as client:
        result = await status(client, typed)
    wanted = {"order_id": "1042", "status": "shipped", "carrier": "DHL"}
    assert result["structuredContent"].items() >= wanted.items()
    assert result["structuredContent"]["expected_delivery"] == "2026-09-14"
    assert all(fact in text(result) for fact in ("shipped", "DHL", "2026-09-14", "as of"))


async def test_a_packed_order_has_no_carrier():
    async with connect() as client:
        order = (await status(client, "1043"))["structuredContent"]
    assert (order["status"], order["expected_delivery"]) == ("packed", "2026-09-16")
    assert "carrier" not in order


@pytest.mark.parametrize("typed", ["9999", "104", "10420", "01042", "", "#", "1042 1043"])
async def test_another_number_is_a_tool_error(typed):
    async with connect() as client:
        result = await status(client, typed)
    assert result["isError"]
    assert "No order" in text(result)


@pytest.mark.parametrize(("length", "error"), [(200, "No order"), (201, "200")])
async def test_the_length_of_an_order_number(length, error):
    async with connect() as client:
        assert error in text(await status(client, "7" * length))


@pytest.mark.parametrize(("length", "refused"), [(200, False), (201, True)])
async def test_the_length_of_a_customer(length, refused):
    async with connect() as client:
        result = await client.call_tool("find_orders", {"customer": "a" * length})
    assert result.get("isError", False) == refused
    assert ("200" if refused else "Matching orders: 0") in text(result)


async def test_nothing_can_change_an_order():
    async with connect() as client:
        assert all(tool["annotations"]["readOnlyHint"] for tool in await client.list_tools())
        with pytest.raises(ProtocolError, match="Unknown tool: cancel_order") as caught:
            await client.call_tool("cancel_order", {"order_id": "1042"})
    assert caught.value.code == -32602


async def test_every_answer_from_the_sample_is_labelled():
    async with connect() as client:
        found, page = await status(client, "1042"), await client.call_tool("find_orders", {})
        answers = [
            *(each[form] for each in (found, page) for form in ("content", "structuredContent")),
            await status(client, "9999"),
            *itemgetter("content", "structuredContent")(await client.call_tool("shop_summary", {})),
            await client.read_resource("orders://summary"),
            await client.read_resource("orders://order/1042"),
            (await client.get_prompt("customer_reply", {"order_id": "1042"}))["messages"][0],
        ]
    assert all("SAMPLE DATA" in json.dumps(answer) for answer in answers)


async def test_resources_prompt_and_completion():
    async with connect() as client:
        order = await client.read_resource("orders://order/%231042")
        prompt = await client.get_prompt("customer_reply", {"order_id": "1042"})
        reference = {"type": "ref/prompt", "name": "customer_reply"}
        assert await client.complete(reference, "order_id", "#1041") == ["1041"]
        with pytest.raises(ProtocolError, match="No order"):
            await client.read_resource("orders://order/9999")
    assert json.loads(order["contents"][0]["text"])["carrier"] == "DHL"
    embedded, brief = (message["content"] for message in prompt["messages"])
    assert embedded["resource"]["uri"] == "orders://order/1042"
    assert "2026-09-14" in embedded["resource"]["text"]
    assert "Draft" in brief["text"]


async def test_results_fit_their_schemas_and_hold_no_address_or_phone(tmp_path):
    save_shopify(tmp_path / "a.csv", 50)
    save(tmp_path / "b.csv", f"order_id,status,phone\n{FIRST_ORDER},packed,555-0100\n")
    headerless = (tmp_path / "a.csv").read_bytes().partition(b"\n")[2]
    save(tmp_path / "c.csv", headerless)
    async with connect(tmp_path) as client:
        schemas = {tool["name"]: tool["outputSchema"] for tool in await client.list_tools()}
        results = {
            "get_order_status": await status(client, FIRST_ORDER),
            "find_orders": await client.call_tool("find_orders", {"customer": "sample"}),
            "shop_summary": await client.call_tool("shop_summary", {}),
        }
        summary = await client.read_resource("orders://summary")
    for name, result in results.items():
        jsonschema.validate(result["structuredContent"], schemas[name])
    assert len(results["get_order_status"]["structuredContent"]["matches"]) == 2
    everything = json.dumps([results, summary])
    assert not any(secret in everything for secret in ("Example St", "555-0100", "Testville"))


async def test_a_missing_source_is_an_error_until_it_appears(tmp_path):
    path = tmp_path / "orders.csv"
    async with connect(path) as client:
        result = await status(client, "1042")
        assert result["isError"]
        assert f"{path}: it does not exist" in text(result)
        save(path, "order_id,status\n1042,packed\n", age=3 * 86400)
        assert "(3 days old)" in text(await status(client, "1042"))
        path.unlink()
        await asyncio.sleep(source.TRUST_SECONDS * 2)
        assert (await status(client, "1042"))["isError"]


async def test_a_real_process_follows_its_folder(tmp_path):
    save(tmp_path / "monday.csv", "order_id,status\n7,packed\n")
    async with Client(
        Subprocess([installed("quartet-orders"), "--source", str(tmp_path)])
    ) as client:
        assert (await status(client, 7))["structuredContent"]["status"] == "packed"
        save(tmp_path / "tuesday.csv", "order_id,status\n7,shipped\n", age=0)
        await asyncio.sleep(source.TRUST_SECONDS * 2)
        assert (await status(client, 7))["structuredContent"]["status"] == "shipped"


@pytest.fixture
def reading_allowed(monkeypatch):
    """Reading a file blocks while this event is clear."""
    allowed, read_file = threading.Event(), folder.read_file
    monkeypatch.setattr(folder, "read_file", lambda *args: allowed.wait() and read_file(*args))
    yield allowed
    allowed.set()


async def test_listing_and_cancelling_do_not_wait_for_a_slow_file(tmp_path, reading_allowed):
    save(tmp_path / "orders.csv", "order_id,status\n7,packed\n")
    async with connect(tmp_path) as client:
        impatient, patient = (asyncio.create_task(status(client, 7)) for _ in range(2))
        await asyncio.sleep(0.05)
        assert len(await client.list_tools()) == 3
        impatient.cancel()
        assert not patient.done()
        reading_allowed.set()
        assert (await patient)["structuredContent"]["status"] == "packed"


async def test_older_data_answers_and_says_so_during_a_slow_reload(
    tmp_path, reading_allowed, monkeypatch
):
    monkeypatch.setattr(source, "TRUST_SECONDS", 0)
    save(tmp_path / "orders.csv", "order_id,status\n7,packed\n")
    reading_allowed.set()
    async with connect(tmp_path) as client:
        await status(client, 7)
        reading_allowed.clear()
        monkeypatch.setattr(source, "PATIENCE_SECONDS", 0.05)
        save(tmp_path / "orders.csv", "order_id,status\n7,shipped\n")
        assert "7: packed" in (answer := text(await status(client, 7)))
        assert "may be out of date" in answer
        reading_allowed.set()
        while "out of date" in (answer := text(await status(client, 7))):
            await asyncio.sleep(0.01)
        assert "7: shipped" in answer


def modules_after(code):
    command = [sys.executable, "-c", f"{code}; import sys; print(*sys.modules)"]
    return set(subprocess.check_output(command, text=True).split())


def test_the_sample_loads_no_file_reader():
    loaded = modules_after("import quartet_orders.server, quartet_orders.service")
    assert not loaded & {"dateutil", "price_parser", "httpx", "quartet_orders.sources.files"}


def test_a_text_file_loads_no_workbook_reader(tmp_path):
    save(tmp_path / "a.csv", "order_id,status,customer\n1,sent,Zoë\n")
    read = f"Folder([{str(tmp_path)!r}]).read()"
    loaded = modules_after(f"from quartet_orders.sources.files.folder import Folder; {read}")
    assert "python_calamine" not in loaded


@pytest.mark.parametrize(
    ("settings", "personal", "open_world"),
    [
        (Settings(), False, False),
        (Settings(source=(Path("exports"),)), True, False),
        (Settings(woocommerce="http://127.0.0.1:1"), True, True),
    ],
)
async def test_real_orders_are_personal_and_live_ones_are_outside(settings, personal, open_world):
    server = create_server(settings)
    async with Client(InProcess(server)) as client:
        hints = {tool["annotations"]["openWorldHint"] for tool in await client.list_tools()}
    assert (server.personal, hints) == (personal, {open_world})


async def test_the_days_questions_on_the_sample():
    async def numbers(**filters):
        page = (await client.call_tool("find_orders", filters))["structuredContent"]
        return [order["order_id"] for order in page["orders"]]

    async with connect() as client:
        assert await numbers(late=True) == ["1044"]
        assert await numbers(status="unshipped") == ["1045", "1044", "1043"]
        assert await numbers(item="blue mugs") == ["1042", "1040"]
        assert await numbers(customer="Customer B") == ["1045", "1041"]
        assert "Late: 1\nTotal of 6 orders: 148.50 EUR, or 108.50" in text(
            await client.call_tool("shop_summary", {})
        )
