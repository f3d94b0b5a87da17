"""What Brave's replies mean: clean results from a success, a named cause from a failure."""

import msgspec

from quartet_web_tools.arguments import Search, SearchKind
from quartet_web_tools.errors import WebError
from quartet_web_tools.results import Hit, SearchResults
from quartet_web_tools.search import hits

KEYS_PAGE = "https://api-dashboard.search.brave.com/app/keys"
WRONG_KEY = f"Brave rejected the key in BRAVE_API_KEY as invalid. Check it at {KEYS_PAGE}."
QUOTA_SPENT = (
    "This Brave key has spent its monthly quota or spending limit, so do not retry. "
    "web_fetch still works."
)


class _Result(msgspec.Struct):
    url: str
    title: str | None = None
    description: str | None = None
    age: str | None = None
    page_age: str | None = None
    extra_snippets: list[str] | None = None


class _Web(msgspec.Struct):
    results: list[_Result] | None = None


class _Query(msgspec.Struct):
    altered: str | None = None
    more_results_available: bool | None = None


class _Reply(msgspec.Struct):
    query: _Query | None = None
    web: _Web | None = None  # absent when nothing was found
    results: list[_Result] | None = None  # news is not under `web`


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


def parse_results(body: bytes, search: Search) -> SearchResults:
    try:
        reply = msgspec.json.decode(body, type=_Reply)
    except (msgspec.MsgspecError, ValueError, RecursionError):
        reply = _Reply()
    if reply == _Reply():  # such as a Wi-Fi login page, which must not read as "no results"
        raise WebError("The reply is not a Brave search result. Check --brave-url and the network.")
    about = reply.query or _Query()
    results = (reply.web.results if reply.web else reply.results) or []
    ranked = enumerate(results[: search.count], start=hits.skipped(search) + 1)
    found = [_hit(rank, result, search.kind) for rank, result in ranked]
    has_more = about.more_results_available
    if has_more is None:  # news replies do not say
        has_more = search.kind == "news" and len(results) >= search.count
    next_page = hits.next_page(search) if has_more and found else None
    corrected = about.altered if about.altered != search.query else None
    return SearchResults(search.query, found, search.page, next_page, corrected)


def _hit(rank: int, result: _Result, kind: SearchKind) -> Hit:
    hit = hits.clean_hit(rank, result.url, result.title, result.description)
    if kind == "news":
        hit.published = hits.iso_day(result.page_age)
    if result.age and not hit.published:
        hit.age = hits.one_line(result.age)
    extras = dict.fromkeys(map(hits.plain_snippet, result.extra_snippets or []))
    hit.extra_snippets = [extra for extra in extras if extra not in hit.snippet]
    return hit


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
    return hits.one_line(f"Brave answered HTTP {status}. {said[:1000]}")
