"""A route for `web.Site` that pages, fails and redirects as SearXNG does."""

import json
from urllib.parse import parse_qsl, urlsplit

PATH = "/search"


class SearxngStandIn:
    def __init__(self, page_sizes=(7, 9, 4), failed_engines=()):
        self.page_sizes = page_sizes
        self.failed_engines = failed_engines
        self.last_params = None

    def __call__(self, exchange):
        params = self.last_params = dict(parse_qsl(urlsplit(exchange.path).query))
        if any(word.startswith("!!") for word in params["q"].split()):
            exchange.reply(b"", "text/html", 302, {"Location": "/another-site"})
            return
        index = int(params.get("pageno", 1)) - 1
        first, last = sum(self.page_sizes[:index]), sum(self.page_sizes[: index + 1])
        is_news = params.get("categories") == "news"
        # Engines page each in their own way, so a page repeats a result of the one before.
        numbers = range(max(first, 1), last + 1)
        reply = {
            "query": params["q"],
            "results": [_result(number, is_news) for number in numbers],
            "unresponsive_engines": self.failed_engines,
        }
        exchange.reply(json.dumps(reply).encode(), "application/json")


def _result(number, is_news):
    return {
        "url": f"https://example.com/{number}",
        "title": f"Sample <b>result</b> {number}",
        "content": "Salt &amp; tide.",
        "publishedDate": "2026-03-01T08:00:00" if is_news else None,
    }
