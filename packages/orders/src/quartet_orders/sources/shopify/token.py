"""The access token: a permanent one from the user, or one that lasts a day and is renewed."""

import asyncio
import re
import time

import httpx
import msgspec

from quartet_orders.errors import SourceError
from quartet_orders.settings import Settings
from quartet_orders.sources.shop_api.client import ShopClient

RENEW_EARLY_SECONDS = 300
NO_SUCH_SHOP = "Shopify has no shop of this name. Set --shopify to its myshopify.com name."
# Shopify may send these codes in a web page, so they are looked for and not parsed.
_REFUSALS = {
    b"app_not_installed": "The Shopify app is not installed in this shop. Install it from the "
    "Dev Dashboard.",
    b"shop_not_permitted": "The Shopify app and the shop belong to different organizations. "
    "Create the app in the Dev Dashboard that you open from this shop's admin.",
}


class _Grant(msgspec.Struct):
    access_token: str
    expires_in: float


class Token:
    def __init__(self, client: ShopClient, shop_url: str, settings: Settings) -> None:
        self._client, self._shop_url = client, shop_url
        self._id, self._secret = settings.shopify_client_id, settings.shopify_client_secret
        self.is_renewable = bool(self._id and self._secret)
        self._value = settings.shopify_access_token or ""
        self._renew_at = 0.0
        self._renewing = asyncio.Lock()

    async def get(self) -> str:
        if self.is_renewable:
            async with self._renewing:
                # The wall clock, because the monotonic one stops while a laptop sleeps.
                if time.time() >= self._renew_at:
                    await self._renew()
        if not self._value:
            raise SourceError(
                "Shopify needs keys. Set SHOPIFY_CLIENT_ID and SHOPIFY_CLIENT_SECRET, "
                "or SHOPIFY_ACCESS_TOKEN, in the server's environment."
            )
        if not re.fullmatch(r"[!-~]+", self._value):
            raise SourceError(
                "The Shopify token holds a space or a stray character. Copy it again."
            )
        return self._value

    def expire(self, refused: str) -> None:
        """Renew at the next use, unless another call has already done so."""
        if refused == self._value:
            self._renew_at = 0.0

    async def _renew(self) -> None:
        form = {
            "grant_type": "client_credentials",
            "client_id": self._id,
            "client_secret": self._secret,
        }
        url = f"{self._shop_url}/admin/oauth/access_token"
        reply = await self._client.send(httpx.Request("POST", url, data=form))
        try:
            grant = msgspec.json.decode(reply.body, type=_Grant)
        except ValueError:
            raise SourceError(_why_refused(reply.status, reply.body)) from None
        self._value = grant.access_token
        self._renew_at = time.time() + grant.expires_in - RENEW_EARLY_SECONDS


def _why_refused(status: int, body: bytes) -> str:
    for code, explanation in _REFUSALS.items():
        if code in body:
            return explanation
    if status == 404:
        return NO_SUCH_SHOP
    return (
        f"Shopify refused SHOPIFY_CLIENT_ID and SHOPIFY_CLIENT_SECRET (HTTP {status}). "
        "Copy both again from the app's settings."
    )
