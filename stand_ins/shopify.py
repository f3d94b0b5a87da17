"""A stand-in for Shopify's Admin GraphQL API: tokens, search, paging and the price of a query.

If QUARTET_SHOPIFY_SCHEMA names Shopify's published schema, as it does in `.ci/shopify-schema`,
each query is validated and executed on it. Otherwise its fields are picked from the orders.
"""

import functools
import gzip
import json
import math
import os
import time
from urllib.parse import parse_qsl

import graphql

from stand_ins import shopify_search
from stand_ins.shop_api import LoopbackShop, Response

TOKEN = "shpat_permanent_test_token"
CLIENT_ID, CLIENT_SECRET = "test-client-id", "shpss_test_client_secret"
MAX_QUERY_COST = 1000


def money(amount, currency="USD"):
    return {"shopMoney": {"amount": amount, "currencyCode": currency}}


def line(title="Blue mug", quantity=1, **fields):
    usual = {"variantTitle": None, "sku": "MUG-B", "currentQuantity": quantity}
    return {"title": title, "quantity": quantity, "unfulfilledQuantity": 0} | usual | fields


def fulfillment(state="IN_TRANSIT", *numbers, **fields):
    tracking = [
        {"company": "UPS", "number": number, "url": f"https://track.example/{number}"}
        for number in numbers
    ]
    usual = {"status": "SUCCESS", "requiresShipping": True, "createdAt": "2026-12-02T15:00:00Z"}
    dates = {"estimatedDeliveryAt": None, "deliveredAt": None}
    return {"displayStatus": state, "trackingInfo": tracking} | usual | dates | fields


def order(number, customer="Ann Sample", **fields):
    address = {"name": customer, "address1": "1 Example Street", "phone": "555-0100"}
    return {
        "id": f"gid://shopify/Order/{number}",
        "name": f"#{number}",
        "confirmationNumber": f"X{number}QZ",
        "test": False,
        "processedAt": "2026-12-01T15:00:00Z",
        "cancelledAt": None,
        "email": f"buyer{number}@example.org",
        "displayFinancialStatus": "PAID",
        "displayFulfillmentStatus": "FULFILLED" if fields.get("fulfillments") else "UNFULFILLED",
        "returnStatus": "NO_RETURN",
        "billingAddress": address,
        "shippingAddress": address,
        "totalPriceSet": money("12.5"),
        "totalRefundedSet": money("0.0"),
        "lineItems": [line()],
        "fulfillments": [],
    } | fields


@functools.cache
def published_schema():
    if path := os.environ.get("QUARTET_SHOPIFY_SCHEMA"):
        with gzip.open(path, "rt", encoding="utf-8") as file:
            return graphql.build_client_schema(json.load(file)["data"], assume_valid=True)
    return None


class Shopify(LoopbackShop):
    def __init__(self, orders=()):
        super().__init__()
        self.orders = list(orders)
        self.zone = "America/New_York"
        self.scopes = ["read_orders"]
        self.tokens = {TOKEN}
        self.token_seconds = 86399
        self.ignored_filters = ()
        self.page_limit = 250
        self.cost = lambda size: 5 + 20 * math.ceil(2 * math.log(size + 1))
        self.points = self.most_points = math.inf
        self.restore_rate = 100
        self._restored_at = time.monotonic()
        published_schema()  # loading it must not count against a test's deadline

    @property
    def searches(self):
        queries = (each for each in self.requests if each.path.endswith("graphql.json"))
        return [json.loads(each.body)["variables"]["search"] for each in queries]

    def answer(self, request):
        if request.path == "/admin/oauth/access_token":
            return self._grant(dict(parse_qsl(request.body.decode())))
        if request.headers["X-Shopify-Access-Token"] not in self.tokens:
            return Response({"errors": "[API] Invalid API key or access token"}, 401)
        if "read_orders" not in self.scopes:
            return Response(failure("ACCESS_DENIED", "Access denied for orders field."))
        sent = json.loads(request.body)
        return Response(self._charge(sent["variables"]["first"]) or self._execute(**sent))

    def _grant(self, form):
        right = {"client_id": CLIENT_ID, "client_secret": CLIENT_SECRET}
        if form != right | {"grant_type": "client_credentials"}:
            return Response(b"<html><title>400 - Oauth error invalid_request</title></html>", 400)
        token = f"shpat_granted_{time.monotonic_ns()}_{len(self.tokens)}"
        self.tokens.add(token)
        return Response({"access_token": token, "expires_in": self.token_seconds})

    def _charge(self, size):
        """A refusal, if the shop cannot afford the query."""
        cost, now = self.cost(size), time.monotonic()
        restored = (now - self._restored_at) * self.restore_rate
        self.points, self._restored_at = min(self.points + restored, self.most_points), now
        if cost > MAX_QUERY_COST:
            return failure("MAX_COST_EXCEEDED", f"Query cost is {cost}, which exceeds the limit.")
        if cost > self.points:
            status = {"currentlyAvailable": int(self.points), "restoreRate": self.restore_rate}
            price = {"requestedQueryCost": cost, "throttleStatus": status}
            return failure("THROTTLED", "Throttled") | {"extensions": {"cost": price}}
        self.points -= cost
        return None

    def _execute(self, query, variables):
        root = {
            "shop": {"ianaTimezone": self.zone},
            "currentAppInstallation": {"accessScopes": [{"handle": each} for each in self.scopes]},
            "orders": self._orders,
        }
        if schema := published_schema():
            return graphql.graphql_sync(schema, query, root, variable_values=variables).formatted
        return {"data": _pick(root, _operation(query), variables)}

    def _orders(self, _, first, sortKey, reverse, after=None, query=None):
        assert sortKey == "PROCESSED_AT" and first <= 250
        matching = filter(shopify_search.parse(query or "", self.ignored_filters), self.orders)
        ordered = sorted(matching, key=lambda each: each["processedAt"])
        page = _connection(
            ordered[::-1] if reverse else ordered, min(first, self.page_limit), after
        )
        page["nodes"] = [_with_line_pages(each) for each in page["nodes"]]
        return page


def failure(code, message):
    return {"errors": [{"message": message, "extensions": {"code": code}}]}


def _with_line_pages(order):
    return order | {
        "lineItems": lambda _, first, **defaults: _connection(order["lineItems"], first)
    }


def _connection(nodes, first, after=None):
    start = int(after or 0)
    info = {"hasNextPage": start + first < len(nodes), "endCursor": str(start + first)}
    return {"nodes": nodes[start : start + first], "pageInfo": info}


@functools.cache
def _operation(query):
    return graphql.parse(query).definitions[0]


def _pick(value, node, variables):
    """The fields of `value` that this part of a query selects."""
    if value is None or not node.selection_set:
        return value
    if isinstance(value, list):
        return [_pick(each, node, variables) for each in value]
    picked = {}
    for field in node.selection_set.selections:
        inner = value[field.name.value]
        if callable(inner):
            arguments = {
                each.name.value: graphql.value_from_ast_untyped(each.value, variables)
                for each in field.arguments
            }
            inner = inner(None, **arguments)
        picked[field.name.value] = _pick(inner, field, variables)
    return picked
