"""A stand-in for WooCommerce's REST API, with the habits of the real one.

It lists checkout drafts, ignores unknown parameters, and searches neither tracking numbers nor
the order numbers that a plugin gives.
"""

import base64
import math
from collections import Counter

from stand_ins.shop_api import LoopbackShop, Response

KEY, SECRET = "ck_test_key", "cs_test_secret"
STATUSES = "pending processing on-hold completed cancelled refunded failed checkout-draft"


def order(id_, status="processing", customer="Ann Sample", meta=None, **fields):
    first, _, last = customer.partition(" ")
    person = {"first_name": first, "last_name": last, "address_1": "1 Example Street"}
    return {
        "id": id_,
        "number": str(id_),
        "status": status,
        "currency": "USD",
        "total": "12.50",
        "date_created": "2026-12-01T10:00:00",
        "date_paid": None,
        "date_completed": None,
        "billing": person | {"email": f"buyer{id_}@example.org", "phone": "555-0100"},
        "shipping": person,
        "line_items": [{"name": "Blue mug", "quantity": 1, "sku": "MUG-B"}],
        "refunds": [],
        "meta_data": [{"key": key, "value": value} for key, value in (meta or {}).items()],
    } | fields


def tracked(number, carrier="ups"):
    """The `meta` of an order with one parcel."""
    parcel = {"tracking_provider": carrier, "tracking_number": number, "date_shipped": "1796169600"}
    return {"_wc_shipment_tracking_items": [parcel]}


def error(code, message, status):
    return Response({"code": code, "message": message, "data": {"status": status}}, status)


class WooCommerce(LoopbackShop):
    def __init__(self, orders=()):
        super().__init__()
        self.orders = list(orders)

    def answer(self, request):
        pair = base64.b64decode(request.headers.get("Authorization", "").removeprefix("Basic "))
        key, _, secret = pair.decode().partition(":")
        if key != KEY:
            return error("woocommerce_rest_cannot_view", "Sorry, you cannot list resources.", 401)
        if secret != SECRET:
            return error("woocommerce_rest_authentication_error", "Invalid secret.", 401)
        if request.path == "/wp-json/wc/v3/reports/orders/totals":
            return Response([{"slug": slug, "total": n} for slug, n in self._counts().items()])
        if request.path == "/wp-json/wc/v3/orders":
            return self._list(request.params)
        return error("rest_no_route", "No route was found.", 404)

    def _counts(self):
        return dict.fromkeys(STATUSES.split(), 0) | Counter(each["status"] for each in self.orders)

    def _list(self, params):
        size, page = int(params.get("per_page", 10)), int(params.get("page", 1))
        statuses = params["status"].split(",") if "status" in params else ()
        if size > 100 or (statuses and not self._counts().keys() >= set(statuses)):
            return error("rest_invalid_param", "Invalid parameter(s).", 400)
        found = [each for each in self.orders if _passes(each, params, statuses)]
        found.sort(key=lambda each: (each["date_created"], each["id"]))
        if params.get("order") != "asc":
            found.reverse()
        shown = [_trimmed(each, params) for each in found[(page - 1) * size : page * size]]
        counts = {"X-WP-Total": len(found), "X-WP-TotalPages": math.ceil(len(found) / size)}
        return Response(shown, headers=counts)


def _passes(order, params, statuses):
    if "include" in params and params["include"] != str(order["id"]):
        return False
    if statuses and order["status"] not in statuses:
        return False
    if not params.get("after", "") < order["date_created"] < params.get("before", "A"):
        return False
    search = params.get("search", "").lower()
    if search in ("", str(order["id"])):
        return True
    texts = [*order["billing"].values(), *(line["name"] for line in order["line_items"])]
    return search in " ".join(texts).lower()


def _trimmed(order, params):
    if "include_meta" in params:
        keys = params["include_meta"].split(",")
        order = order | {"meta_data": [each for each in order["meta_data"] if each["key"] in keys]}
    if "_fields" not in params:
        return order
    trimmed = {}
    for name in params["_fields"].split(","):
        outer, _, inner = name.partition(".")
        if inner:
            trimmed.setdefault(outer, {})[inner] = order[outer].get(inner, "")
        else:
            trimmed[name] = order[name]
    return trimmed
