"""`subscriptions/listen`: a request that never ends by itself, and carries the server's changes."""

import asyncio
from typing import NoReturn

import msgspec

from quartet_mcp.server.subscriptions import Subscriber, Subscriptions
from quartet_mcp.wire.jsonrpc import Json, RequestId, Send, notification, present, read_params
from quartet_mcp.wire.revisions import SUBSCRIPTION_ID


class _Listen(msgspec.Struct):
    notifications: Json


class _Filter(msgspec.Struct, rename="camel"):
    resource_subscriptions: list[str] = []


async def listen(
    server: Subscriptions, request_id: RequestId, params: Json, send: Send
) -> NoReturn:
    """Forward changes until the request is cancelled."""
    wanted = read_params(params, _Listen).notifications

    def notify(method: str, details: Json) -> None:
        send(notification(method, details | {"_meta": {SUBSCRIPTION_ID: request_id}}))

    subscriber = Subscriber(notify)
    subscriber.lists = frozenset(
        name for name in server.changing if wanted.get(f"{name}ListChanged")
    )
    if "resources" in server.changing:
        subscriber.watch(frozenset(read_params(wanted, _Filter).resource_subscriptions))
    accepted: Json = {f"{name}ListChanged": True for name in sorted(subscriber.lists)}
    accepted |= present(resourceSubscriptions=sorted(subscriber.uris) or None)
    notify("notifications/subscriptions/acknowledged", {"notifications": accepted})
    server.subscribe(subscriber)
    try:
        while True:
            await asyncio.sleep(3600)
    finally:
        server.unsubscribe(subscriber)
