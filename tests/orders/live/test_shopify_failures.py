"""Keys, tokens, rate limits and outages. Each failure has an error of its own."""

import asyncio

import pytest

from stand_ins.shop_api import Response
from stand_ins.shopify import CLIENT_ID, CLIENT_SECRET, TOKEN, Shopify, failure, order
from tests.orders.live.asking import failure_of, find, the_order


@pytest.fixture(autouse=True)
def one_order(shopify):
    shopify.orders = [order(1001)]


@pytest.fixture
def app(shopify_with):
    return shopify_with(shopify_client_id=CLIENT_ID, shopify_client_secret=CLIENT_SECRET)


def grants(shopify):
    return sum(request.path.endswith("access_token") for request in shopify.requests)


async def test_calls_at_the_same_time_share_one_token(shopify, app):
    found = await asyncio.gather(*(the_order(app, "1001") for _ in range(5)))
    assert (len(found), grants(shopify)) == (5, 1)


async def test_a_token_is_renewed_before_it_ends(shopify, app):
    shopify.token_seconds = 200
    await the_order(app, "1001")
    await the_order(app, "1001")
    assert (grants(shopify), len(shopify.requests)) == (2, 4)


async def test_a_revoked_token_is_replaced(shopify, app):
    await the_order(app, "1001")
    shopify.tokens.clear()
    await the_order(app, "1001")
    assert grants(shopify) == 2


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({}, "needs keys"),
        ({"shopify_client_id": CLIENT_ID}, "needs keys"),
        ({"shopify_access_token": "hunter2"}, "refused the access token"),
        ({"shopify_access_token": "hunter2\nX: é"}, "stray character"),
        ({"shopify_client_id": "a", "shopify_client_secret": "hunter2"}, "Copy both again"),
    ],
)
async def test_bad_keys_are_named_and_not_quoted(shopify_with, keys, cause):
    message = await failure_of(shopify_with(**keys))
    assert cause in message and "hunter2" not in message


@pytest.mark.parametrize(
    ("code", "cause"),
    [(b"app_not_installed", "not installed"), (b"shop_not_permitted", "different organizations")],
)
async def test_a_refused_grant_says_what_to_do(shopify, app, code, cause):
    shopify.script = [Response(b"<title>400 - Oauth error " + code + b"</title>", 400)]
    assert cause in await failure_of(app)


async def test_a_missing_scope_is_named(shopify, shopify_source):
    shopify.scopes = ["read_products"]
    assert "scope read_orders" in await failure_of(shopify_source)


@pytest.mark.parametrize(
    ("response", "cause"),
    [
        (Response({}, 402), "frozen"),
        (Response({}, 404), "no shop of this name"),
        (Response({}, 423), "locked"),
        (Response({}, 429, {"Retry-After": "30.0"}), "Try again in 30 seconds"),
        (Response(b"", 503), "is down (HTTP 503)"),
        (Response(failure("INTERNAL_SERVER_ERROR", "Oops")), "is down"),
        (Response(failure("NEW", f"Bad token {TOKEN}")), "could not answer: Bad token [hidden]"),
        (Response(b"<html>Sign in to this network</html>"), "not the list of orders"),
        (Response({"data": {"orders": None}}), "not the list of orders"),
    ],
)
async def test_each_failure_has_its_own_error(shopify, shopify_source, response, cause):
    shopify.script = [response] * 3
    assert cause in await failure_of(shopify_source)


async def test_a_short_outage_is_waited_out(shopify, shopify_source):
    shopify.script = [Response(b"", 502), Response({}, 429, {"Retry-After": "0.01"})]
    assert (await the_order(shopify_source, "1001")).order_id == "#1001"


async def test_keys_do_not_follow_a_redirect(shopify, shopify_source, app):
    with Shopify() as elsewhere:
        shopify.script = [Response(b"", 307, {"Location": elsewhere.url})] * 2
        assert "redirect" in await failure_of(shopify_source)
        assert "redirect" in await failure_of(app)
    assert elsewhere.requests == []


async def test_a_throttled_query_waits_for_its_points(shopify, shopify_source):
    status = {"currentlyAvailable": 50, "restoreRate": 1000}
    price = {"extensions": {"cost": {"requestedQueryCost": 100, "throttleStatus": status}}}
    shopify.script = [Response({"errors": [{"message": "Throttled"}]} | price)]
    await the_order(shopify_source, "1001")
    assert len(shopify.requests) == 2


async def test_a_long_wait_for_points_is_reported_at_once(shopify, shopify_source):
    shopify.cost, shopify.points, shopify.restore_rate = lambda size: 100, 0, 1
    assert "rate limit was reached. Try again in" in await failure_of(shopify_source)
    assert len(shopify.requests) == 1


async def test_a_rate_limit_after_the_first_page_gives_a_partial_answer(shopify, shopify_source):
    shopify.orders, shopify.page_limit = [order(n) for n in range(30)], 10
    shopify.cost, shopify.points, shopify.restore_rate = lambda size: 100, 100, 0.1
    found = await find(shopify_source, status="unshipped")
    assert (found.count, found.complete) == (10, False)
    assert "more orders than were read" in found.notes[0]


async def test_a_query_that_costs_too_much_is_made_smaller(shopify, shopify_source):
    shopify.orders, shopify.cost = [order(n) for n in range(30)], lambda size: 110 * size
    found = await find(shopify_source, status="unshipped")
    assert (found.count, found.complete) == (30, True)


async def test_withheld_names_leave_the_rest_of_the_order(shopify, shopify_source):
    shopify.orders = [order(1001, email=None, billingAddress=None, shippingAddress=None)]
    answer = shopify.answer
    refusal = {"message": "Not approved", "path": ["orders", "nodes", 0, "email"]}
    shopify.answer = lambda request: Response(answer(request).body | {"errors": [refusal]})
    found = await shopify_source.look_up("1001")
    assert found.orders[0].status == "processing"
    assert "withholds" in found.notes[0]
    assert "1 order with no customer" in (await find(shopify_source, customer="Ann")).notes[0]
