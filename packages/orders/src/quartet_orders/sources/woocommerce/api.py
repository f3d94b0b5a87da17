"""Requests to WooCommerce. The key goes in a header only, since web servers log every URL."""

import base64
import codecs
from collections.abc import Mapping
from typing import NamedTuple, TypeVar

import httpx
import msgspec

from quartet_orders.errors import SourceError
from quartet_orders.settings import Settings
from quartet_orders.sources.shop_api.client import Reply, ShopClient, with_retries
from quartet_orders.sources.woocommerce.orders import FIELDS, WooOrder
from quartet_orders.sources.woocommerce.tracking import META_KEYS

T = TypeVar("T")

PAGE_SIZE = 100  # the most that WooCommerce allows

_NO_API = (
    "No WooCommerce API answers at this address. Set --woocommerce to the shop's home page, "
    'and in WordPress choose any permalink setting other than "Plain".'
)


class OrdersPage(NamedTuple):
    orders: list[WooOrder]
    is_last: bool


class _StatusCount(msgspec.Struct):
    slug: str
    total: int


class _Error(msgspec.Struct):
    code: str = ""
    message: str = ""


class WooCommerceApi:
    def __init__(self, settings: Settings) -> None:
        home = (settings.woocommerce or "").partition("/wp-json")[0].partition("/wp-admin")[0]
        self._url = f"{home.rstrip('/')}/wp-json/wc/v3"
        self._key, self._secret = settings.woocommerce_key, settings.woocommerce_secret
        self._client = ShopClient("WooCommerce")

    async def orders(self, filters: Mapping[str, str], page: int) -> OrdersPage:
        # Naming the fields and the plugins' keys keeps addresses and phones out of the reply.
        wanted = {"_fields": ",".join(FIELDS), "include_meta": ",".join(META_KEYS)}
        paging = {"per_page": str(PAGE_SIZE), "page": str(page)}
        reply = await self._get("orders", {**filters, **paging, **wanted})
        orders = _decode(reply, list[WooOrder])
        pages = reply.headers.get("x-wp-totalpages", "")  # a proxy may remove it
        is_last = page >= int(pages) if pages.isdecimal() else len(orders) < PAGE_SIZE
        return OrdersPage(orders, is_last)

    async def status_counts(self) -> dict[str, int]:
        """How many orders have each of the shop's statuses, including those that plugins add."""
        reply = await self._get("reports/orders/totals", {})
        return {each.slug: each.total for each in _decode(reply, list[_StatusCount])}

    async def close(self) -> None:
        await self._client.close()

    async def _get(self, path: str, params: Mapping[str, str]) -> Reply:
        if not (self._key and self._secret):
            raise SourceError(
                "WooCommerce needs a key. Set WOOCOMMERCE_KEY and WOOCOMMERCE_SECRET "
                "in the server's environment."
            )
        pair = base64.b64encode(f"{self._key}:{self._secret}".encode()).decode()
        headers = {"Authorization": f"Basic {pair}"}
        request = httpx.Request("GET", f"{self._url}/{path}", params=params, headers=headers)
        reply = await with_retries(lambda: self._client.send(request))
        if reply.status != 200:
            raise SourceError(_why_refused(reply))
        return reply


def _decode(reply: Reply, shape: type[T]) -> T:
    # A plugin file that was saved with a byte order mark puts one before every reply.
    body = reply.body.removeprefix(codecs.BOM_UTF8)
    try:
        return msgspec.json.decode(body, type=shape, strict=False)
    except msgspec.ValidationError as error:
        raise SourceError(f"WooCommerce's reply has an unexpected form: {error}.") from None
    except ValueError:
        raise SourceError(f"WooCommerce's reply is not JSON. {_NO_API}") from None


def _why_refused(reply: Reply) -> str:
    try:
        error = _decode(reply, _Error)
    except SourceError:
        error = _Error()
    is_from_woocommerce = error.code.startswith("woocommerce_")
    if reply.status == 404:
        return _NO_API
    if not is_from_woocommerce:
        return (
            f"The shop refused the request before WooCommerce answered (HTTP {reply.status}). "
            "A firewall or a security plugin may block /wp-json."
        )
    if reply.status == 403 or "read permissions" in error.message:
        return (
            "The WooCommerce key may not read orders. It needs the permission Read, "
            "and its user must be a shop manager or an administrator."
        )
    if error.code == "woocommerce_rest_authentication_error":
        return (
            "WooCommerce refused WOOCOMMERCE_SECRET. Copy it again, or make a new key "
            "with the permission Read."
        )
    if reply.status == 401:
        return (
            "WooCommerce does not know WOOCOMMERCE_KEY. If the key is right, the shop is not "
            "on https, or its web host removes the Authorization header."
        )
    return f"WooCommerce refused the request (HTTP {reply.status})."
