"""A limit on each caller's tool calls, as a token bucket that holds one minute's calls."""

import math
import time

from quartet_mcp.http.exchange import Refusal


class RateLimit:
    def __init__(self, calls_per_minute: int) -> None:
        self._calls_per_minute = calls_per_minute
        self._refilled_at: dict[str, float] = {}
        """When each caller's bucket will be full again. The least recent caller is first."""

    def take(self, caller: str, calls: int) -> None:
        if not self._calls_per_minute or not calls:
            return
        now = time.monotonic()
        refilled_at = max(self._refilled_at.get(caller, now), now)
        refilled_at += calls * 60 / self._calls_per_minute
        if (seconds_to_wait := refilled_at - now - 60) > 1e-6:  # more than a rounding error
            reason = f"Too many tool calls: the limit is {self._calls_per_minute} a minute"
            raise Refusal(429, reason, {"retry-after": str(math.ceil(seconds_to_wait))})
        self._refilled_at.pop(caller, None)
        self._refilled_at[caller] = refilled_at
        self._forget_full_buckets(now)

    def _forget_full_buckets(self, now: float) -> None:
        while self._refilled_at[oldest := next(iter(self._refilled_at))] < now:
            del self._refilled_at[oldest]
