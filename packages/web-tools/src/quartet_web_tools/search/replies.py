"""What Brave's replies mean: clean results from a success, a named cause from a failure."""

import html
import re

import msgspec

from quartet_web_tools.errors import WebError
from quartet_web_tools.results import Hit, SearchResults

LAST_PAGE = 10
KEYS_PAGE = "https://api-dashboard.search.brave.com/app/keys"
WRONG_KEY = f"Brave rejected the key in BRAVE_API_KEY as invalid. Check it at {KEYS_PAGE}."
QUOTA_SPENT = (
    "This Brave key has spent its monthly quota or spending limit, so do not retry. "
    "web_fetch still works."
)
_TAG = re.compile(r"</?[a-zA-Z][^<>]*>")
_HIGHLIGHT = re.compile(r"<(strong|b|em)>([^<]*)</\1>")


class _Result(msgspec.Struct):
    url: str
    title: str | None = None
    description: str | None = None
    age: str | None = None


class _Web(msgspec.Struct):
    results: list[_Result] | None = None


class _Query(msgspec.Struct):
    altered: str | None = None
    more_results_available: bool | None = None


class _Reply(msgspec.Struct):
    query: _Query | None = None
    web: _Web | None = None  # absent when nothing was found


class _Complaint(msgspec.Struct):
    loc: list[str | int] = []
    msg: str = ""


class _Meta(msgspec.Struct):
    errors: list[_Complaint] = []


class Problem(msgspec.Struct):
    code: str = ""
    detail: str = ""
    meta: _Meta | None = None


class _Failure(msgspec.Struct):
    error: Problem | None = None
    errors: list[Problem] = []


def parse_results(body: bytes, query: str, count: int, page: int) -> SearchResults:
    try:
        reply = msgspec.json.decode(body, type=_Reply)
    except (msgspec.MsgspecError, ValueError, RecursionError):
        reply = _Reply()
    if reply.query is None and reply.web is None:  # such as a Wi-Fi login page: not "no results"
        raise WebError("The reply is not a Brave search result. Check --brave-url and the network.")
    about = reply.query or _Query()
    results = (reply.web and reply.web.results) or []
    hits = [
        Hit(
            rank,
            # A title is not HTML, so "Vec<T>" keeps its brackets. A snippet is, and its tags go
            # before its entities are read, so that "&lt;div&gt;" survives as text.
            title=_one_line(html.unescape(_HIGHLIGHT.sub(r"\2", result.title or result.url))),
            url=_one_line(result.url),
            snippet=_one_line(html.unescape(_TAG.sub("", result.description or ""))),
            age=result.age and _one_line(result.age),
        )
        for rank, result in enumerate(results[:count], start=(page - 1) * count + 1)
    ]
    has_more = about.more_results_available and hits and page < LAST_PAGE
    corrected = about.altered if about.altered != query else None
    return SearchResults(query, hits, page, page + 1 if has_more else None, corrected)


def parse_problem(body: bytes) -> Problem:
    try:
        failure = msgspec.json.decode(body, type=_Failure)
    except (msgspec.MsgspecError, ValueError, RecursionError):
        return Problem()
    return failure.error or next(iter(failure.errors), Problem())


def explain(status: int, problem: Problem, key: str) -> str:
    """The code decides before the status, because a wrong key arrives as a 422."""
    if problem.code == "SUBSCRIPTION_TOKEN_INVALID" or status == 401:
        return WRONG_KEY
    if problem.code in ("QUOTA_LIMITED", "USAGE_LIMIT_EXCEEDED") or status == 402:
        return QUOTA_SPENT
    if problem.code == "OPTION_NOT_IN_PLAN" or status == 403:
        return f"Brave refused this search to the key in BRAVE_API_KEY. See its plan: {KEYS_PAGE}."
    if status >= 500:
        return f"Brave Search is having trouble (HTTP {status}). Try again shortly."
    complaints = problem.meta.errors if problem.meta else []
    details = [f"{'.'.join(map(str, each.loc))}: {each.msg}" for each in complaints]
    said = ("; ".join(details) or problem.detail).replace(key, "[key]")  # errors may quote input
    return _one_line(f"Brave answered HTTP {status}. {said[:1000]}")


def _one_line(text: str) -> str:
    return " ".join(text.split())
