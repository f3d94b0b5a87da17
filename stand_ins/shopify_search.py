"""Shopify's search syntax, from its published grammar, as a test of one order.

As in Shopify, a filter with an unknown name lets every order through.
"""

import operator
import re
from datetime import datetime

_TOKEN = re.compile(r"""\s*([()]|-?(?:\w+:[<>=]*)?(?:"(?:\\.|[^"\\])*"|[^\s()"]+))""")
_TERM = re.compile(r"(-?)(?:(\w+):([<>=]*))?(.*)", re.DOTALL)
_COMPARISONS = {">=": operator.ge, "<=": operator.le, ">": operator.gt, "<": operator.lt}


def parse(search, ignored=()):
    """A function that says whether an order matches. `ignored` filters count as unknown."""
    tokens = _TOKEN.findall(search)
    if re.sub(r"\s", "", "".join(tokens)) != re.sub(r"\s", "", search):
        raise ValueError(f"not Shopify's search syntax: {search}")
    test = _all_of(tokens, ignored)
    if tokens:
        raise ValueError(f"a stray bracket: {search}")
    return test


def _all_of(tokens, ignored):
    """In Shopify, OR binds more tightly than AND."""
    groups = []
    while tokens and tokens[0] != ")":
        choices = [_one(tokens, ignored)]
        while tokens and tokens[0] == "OR":
            tokens.pop(0)
            choices.append(_one(tokens, ignored))
        groups.append(choices)
    return lambda order: all(any(test(order) for test in choices) for choices in groups)


def _one(tokens, ignored):
    token = tokens.pop(0)
    if token == "(":
        test = _all_of(tokens, ignored)
        tokens.pop(0)
        return test
    negated, name, comparison, value = _TERM.fullmatch(token).groups()
    if name in ignored or name not in _FILTERS:
        return lambda order: True
    value = re.sub(r"\\(.)", r"\1", value.strip('"'))
    if name == "processed_at":
        compare, moment = _COMPARISONS[comparison], datetime.fromisoformat(value)
        return lambda order: compare(datetime.fromisoformat(order["processedAt"]), moment)
    return lambda order: _FILTERS[name](order, value.lower()) != bool(negated)


def _in_any_field(order, value):
    """Whole words only, and no tracking numbers: Shopify does not promise more."""
    names = [(order[each] or {}).get("name") for each in ("billingAddress", "shippingAddress")]
    titles = [line["title"] for line in order["lineItems"]]
    text = " ".join(filter(None, [order["name"], order["email"], *names, *titles]))
    return f" {value} " in f" {text.lower()} "


_FILTERS = {
    None: _in_any_field,
    "processed_at": None,
    "name": lambda order, value: order["name"].lower().lstrip("#").startswith(value.lstrip("#")),
    "confirmation_number": lambda order, value: order["confirmationNumber"].lower() == value,
    "email": lambda order, value: (order["email"] or "").lower() == value,
    "sku": lambda order, value: any(line["sku"].lower() == value for line in order["lineItems"]),
    "status": lambda order, value: value == "cancelled" and bool(order["cancelledAt"]),
    "financial_status": lambda order, value: order["displayFinancialStatus"].lower() == value,
    "fulfillment_status": lambda order, value: order["displayFulfillmentStatus"].lower() == value,
}
