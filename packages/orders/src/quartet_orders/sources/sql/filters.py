"""The filters on customer, item and order date, as SQL that agrees with `Query.matches`.

Each gives a verdict on one row: 1 if it passes, 0 if not, and NULL if the row lacks the fact.
"""

from datetime import date, timedelta

import sqlalchemy as sa

from quartet_orders.model.query import Customer, Fact, Query, item_words
from quartet_orders.sources.sql.spelling import pattern_for
from quartet_orders.sources.sql.table import Sql, Table, bound


def verdicts(table: Table, query: Query) -> dict[Fact, Sql]:
    found: dict[Fact, Sql] = {}
    if query.customer:
        found["customer"] = _for_customer(table, Customer.parse(query.customer))
    if query.item:
        found["item"] = _for_item(table, item_words(query.item))
    if query.since or query.until:
        found["order date"] = _verdict(_in_days(table, query))
    return found


def may_match(table: Table, query: Query) -> Sql:
    """False for the rows that some filter rules out."""
    conditions = {
        fact: sa.func.coalesce(each, 1) == 1 for fact, each in verdicts(table, query).items()
    }
    if "order date" in conditions:  # in this form, the database can use an index
        conditions["order date"] = _in_days(table, query) | table.moment("ordered_on").is_(None)
    return sa.and_(sa.true(), *conditions.values())


def _in_days(table: Table, query: Query) -> Sql:
    day_after = min(query.until or date.max, date.max - timedelta(1)) + timedelta(1)
    moment = table.moment("ordered_on")
    return (moment >= bound(str(query.since or date.min))) & (moment < bound(str(day_after)))


def _for_customer(table: Table, customer: Customer) -> Sql:
    name = sa.func.coalesce(
        table.text("customer"), table.joined("first_name", "last_name"), table.text("other_name")
    )
    email = table.text("email")
    known = " " + sa.func.coalesce(name, "") + " " + sa.func.coalesce(email, "")
    # One letter must start a word, or it would match nearly everyone.
    words = [f" {word}" if word.isascii() and len(word) == 1 else word for word in customer.words]
    by_words = _has_all(known, words) if customer.words else sa.false()
    choices: list[tuple[Sql, Sql]] = []
    if customer.email:
        is_same = email.regexp_match(f"^{pattern_for(customer.email)}$")
        choices.append((email.is_not(None), _verdict(is_same)))
    choices.append((sa.func.coalesce(name, email).is_not(None), _verdict(by_words)))
    return sa.case(*choices)


def _for_item(table: Table, words: list[str]) -> Sql:
    """A row can hold several items, in columns such as `Item 1` and `Item 2`."""
    fields = [field for field in table.columns if field.split()[0] == "item"] or ["item"]
    items = [table.joined(field, "variant", "sku") for field in fields]
    has_any = sa.or_(*(item.is_not(None) for item in items))
    matches = sa.or_(*(_has_all(sa.func.coalesce(item, ""), words) for item in items))
    return sa.case((has_any, _verdict(matches)))


def _has_all(text: Sql, words: list[str]) -> Sql:
    return sa.and_(sa.true(), *(text.regexp_match(pattern_for(word)) for word in words))


def _verdict(condition: Sql) -> Sql:
    return sa.cast(condition, sa.Integer)
