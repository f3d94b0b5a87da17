"""Asking Shopify for a page of orders.

Shopify reports most failures inside a reply with status 200, so `errors` is read before `data`.
It also prices each query. One that the shop cannot afford yet is sent again after a wait, and one
that it could never afford is sent again for fewer orders.
"""

import httpx
import msgspec

from quartet_orders.errors import SourceError
from quartet_orders.settings import Settings, shopify_url
from quartet_orders.sources.shop_api.client import (
    Outage,
    RateLimited,
    Reply,
    ShopClient,
    with_retries,
)
from quartet_orders.sources.shop_api.text import one_line
from quartet_orders.sources.shopify import schema
from quartet_orders.sources.shopify.token import NO_SUCH_SHOP, Token

VERSION = "2026-10"
MAX_PAGE_SIZE = 250

_NO_SCOPE = (
    "The Shopify app may not read orders. Give it the scope read_orders, "
    "release that version and approve it in the shop."
)
_REFUSALS = {
    401: "Shopify refused the access token. It is wrong, or the app was removed from the shop.",
    402: "The Shopify shop is frozen until its bill is paid.",
    403: _NO_SCOPE,
    404: NO_SUCH_SHOP,
    423: "Shopify has locked this shop. Its owner must contact Shopify.",
}
_CUSTOMER_FIELDS = {"email", "billingAddress", "shippingAddress"}


class _TooCostly(SourceError):
    pass


class ShopifyApi:
    def __init__(self, settings: Settings) -> None:
        self.shop_url = shopify_url(settings.shopify or "")
        self.withholds_customers = False
        """Whether Shopify has refused names or emails, as it does on some plans."""
        self._client = ShopClient("Shopify")
        self._token = Token(self._client, self.shop_url, settings)
        self._affordable = MAX_PAGE_SIZE

    async def orders(
        self, search: str, size: int, after: str | None = None, *, oldest_first: bool = False
    ) -> schema.Data:
        size = min(size, self._affordable)
        variables = {
            "first": size,
            "after": after,
            "search": search or None,
            "newestFirst": not oldest_first,
            "items": schema.MAX_ITEMS,
        }
        try:
            return await with_retries(lambda: self._ask(variables))
        except _TooCostly:
            if size == 1:
                raise
            self._affordable = size // 2
            return await self.orders(search, size, after, oldest_first=oldest_first)

    async def close(self) -> None:
        await self._client.close()

    async def _ask(self, variables: object) -> schema.Data:
        token = await self._token.get()
        reply = await self._post(variables, token)
        if reply.status == 401 and self._token.is_renewable:
            self._token.expire(token)
            token = await self._token.get()
            reply = await self._post(variables, token)
        if reply.status != 200:
            unknown = f"Shopify refused the request (HTTP {reply.status})."
            raise SourceError(_REFUSALS.get(reply.status, unknown))
        try:
            self._check(msgspec.json.decode(reply.body, type=schema.Outcome), token)
            return msgspec.json.decode(reply.body, type=schema.Success).data
        except ValueError:
            raise SourceError(
                "Shopify's reply is not the list of orders that we asked for."
            ) from None

    async def _post(self, variables: object, token: str) -> Reply:
        request = httpx.Request(
            "POST",
            f"{self.shop_url}/admin/api/{VERSION}/graphql.json",
            headers={"X-Shopify-Access-Token": token, "Content-Type": "application/json"},
            content=msgspec.json.encode({"query": schema.ORDERS_QUERY, "variables": variables}),
        )
        return await self._client.send(request)

    def _check(self, outcome: schema.Outcome, token: str) -> None:
        for error in outcome.errors:
            if _CUSTOMER_FIELDS.isdisjoint(error.path or ()):
                said = one_line(error.message.replace(token, "[hidden]"))
                raise _failure(error.extensions.code, said or "no reason", outcome.extensions.cost)
            self.withholds_customers = True


def _failure(code: str, said: str, cost: schema.Cost | None) -> SourceError:
    if code == "THROTTLED" or said == "Throttled":  # the code is sometimes missing
        return RateLimited("Shopify", _seconds_until_affordable(cost))
    if code == "MAX_COST_EXCEEDED":
        return _TooCostly(f"Shopify finds even one order too costly to send: {said}")
    if code == "ACCESS_DENIED" or said.startswith("Access denied"):
        return SourceError(f"{_NO_SCOPE} Shopify said: {said}")
    if code == "INTERNAL_SERVER_ERROR":
        return Outage("Shopify", "an internal error")
    return SourceError(f"Shopify could not answer: {said}")


def _seconds_until_affordable(cost: schema.Cost | None) -> float:
    if not cost or not cost.throttle_status or cost.throttle_status.restore_rate <= 0:
        return 1.0
    lacking = cost.requested_query_cost - cost.throttle_status.currently_available
    return max(lacking, 1) / cost.throttle_status.restore_rate
