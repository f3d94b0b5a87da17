"""Our questions in Shopify's search syntax. Each search may find too many orders, never too few.

The syntax: https://shopify.dev/docs/api/usage/search-syntax
"""

import re
from datetime import UTC, date, datetime, time, tzinfo

from quartet_orders.model.order import UNSHIPPED, Status
from quartet_orders.model.query import Customer, Query
from quartet_orders.parsing.values.order_numbers import order_key
from quartet_orders.sources.shop_api.source import could_be_tracking, only_email, search_words

_NOT_FULFILLED = "-status:cancelled -fulfillment_status:fulfilled"
_TERMS: dict[Status, str] = {
    **dict.fromkeys(UNSHIPPED, _NOT_FULFILLED),
    "cancelled": "status:cancelled",
    "refunded": "financial_status:refunded",
    "returned": "financial_status:refunded",
}


def quoted(text: str) -> str:
    """Text as one phrase. Quotes and backslashes are dropped, so nothing can end it early."""
    return '"' + re.sub(r'["\\\s]+', " ", text).strip() + '"'


def for_number(number: str) -> str:
    key = order_key(number).upper()
    names = dict.fromkeys([f"#{key}", key, number.strip()])
    terms = [f"name:{quoted(name)}" for name in names] + [f"confirmation_number:{quoted(key)}"]
    if could_be_tracking(number):
        terms.append(quoted(key.replace(" ", "")))  # there is no filter for tracking numbers
    return " OR ".join(terms)


def for_query(query: Query, zone: tzinfo) -> str:
    terms = []
    if query.since:
        terms.append(f"processed_at:>={_moment(query.since, time.min, zone)}")
    if query.until:
        terms.append(f"processed_at:<={_moment(query.until, time.max, zone)}")
    if email := only_email(query):
        terms.append(f"email:{quoted(email)}")
    status_terms = {_TERMS.get(status, "") for status in query.statuses or ()}
    if len(status_terms) == 1:
        terms += filter(None, status_terms)
    return " ".join(terms)


def for_text(query: Query) -> str:
    choices = ["(" + " ".join(map(quoted, search_words(query))) + ")"]
    if query.item:
        choices.append(f"sku:{quoted(query.item)}")
    if query.customer and (email := Customer.parse(query.customer).email):
        choices.append(f"email:{quoted(email)}")
    return "(" + " OR ".join(choices) + ")"


def _moment(day: date, clock: time, zone: tzinfo) -> str:
    """A time on the shop's clock, in UTC."""
    day = min(max(day, date(1970, 1, 2)), date(9998, 12, 31))  # further out, UTC would overflow
    return quoted(f"{datetime.combine(day, clock, zone).astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}")
