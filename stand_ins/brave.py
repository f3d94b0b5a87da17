"""A route for `web.Site` that checks keys, parameters and rates as Brave's API does."""

import json
import re
import threading
import time
from urllib.parse import parse_qsl, urlsplit

KEY = "test-key-for-the-stand-in"
PATH = "/res/v1/web/search"
NEWS_PATH = "/res/v1/news/search"
_VALID = {
    "q": r".{1,400}",
    "count": r"[1-9]|1\d|20",
    "offset": r"\d",
    "freshness": r"p[dwmy]|\d{4}-\d\d-\d\dto\d{4}-\d\d-\d\d",
    "country": r"ALL|(?!UK)[A-Z]{2}",
    "search_lang": r"(?!ja|zh|pt|no)[a-z]{2}|zh-han[st]|pt-br|pt-pt|en-gb",
}
_ARTICLE_DATES = {"age": "2 days ago", "page_age": "2026-03-01T08:00:00"}


def failure(status, code, detail="", meta=None):
    error = {"status": status, "code": code, "detail": detail, "meta": meta or {}}
    return json.dumps({"type": "ErrorResponse", "error": error}).encode()


class BraveStandIn:
    def __init__(self, per_second=50, per_month=0, total_results=45):
        self.per_second, self.per_month, self.total_results = per_second, per_month, total_results
        self.served = 0
        self.rate_limited = 0
        self.last_params = None
        self._recent = []
        self._lock = threading.Lock()

    def __call__(self, exchange):
        with self._lock:
            self.last_params = dict(parse_qsl(urlsplit(exchange.path).query))
            key, is_news = exchange.headers["X-Subscription-Token"], NEWS_PATH in exchange.path
            status, body = self._answer(key, self.last_params, is_news)
            left = self.per_second - len(self._recent), max(self.per_month - self.served, 0)
        headers = {
            "X-RateLimit-Limit": f"{self.per_second}, {self.per_month}",
            "X-RateLimit-Remaining": "{}, {}".format(*left),
            "X-RateLimit-Reset": "1, 1419704",
        }
        exchange.reply(body, "application/json", status, headers)

    def _answer(self, key, params, is_news):
        if key != KEY:
            return 422, failure(422, "SUBSCRIPTION_TOKEN_INVALID", "The token is invalid.")
        for name, pattern in _VALID.items():
            if name in params and not re.fullmatch(pattern, params[name]):
                errors = [{"loc": ["query", name], "msg": "Input is not valid"}]
                return 422, failure(422, "VALIDATION", "Unable to validate.", {"errors": errors})
        if self.per_month and self.served >= self.per_month:
            return 429, failure(429, "QUOTA_LIMITED", "Request quota limit exceeded for plan.")
        now = time.monotonic()
        while self._recent and self._recent[0] <= now - 1:
            del self._recent[0]
        if len(self._recent) >= self.per_second:
            self.rate_limited += 1
            return 429, failure(429, "RATE_LIMITED", "Request rate limit exceeded for plan.")
        self._recent.append(now)
        self.served += 1
        return 200, json.dumps(self._results(params, is_news)).encode()

    def _results(self, params, is_news):
        count = int(params.get("count", 20))
        first = count * int(params.get("offset", 0))
        numbers = range(first + 1, min(first + count, self.total_results) + 1)
        if is_news:
            articles = [_result(n) | _ARTICLE_DATES for n in numbers]
            return {"type": "news", "query": {"original": params["q"]}, "results": articles}
        more = first + count < self.total_results
        reply = {
            "type": "search",
            "query": {"original": params["q"], "more_results_available": more},
        }
        if numbers:
            reply["web"] = {"type": "search", "results": [_result(n) for n in numbers]}
        return reply


def _result(number):
    return {
        "title": f"Sample result {number}",
        "url": f"https://example.com/{number}",
        "description": f"The <strong>sample</strong> snippet of &quot;result {number}&quot;.",
        "language": "en",
        "type": "search_result",
    }
