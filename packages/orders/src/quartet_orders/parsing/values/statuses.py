"""From a shop's own words and dates to one of our statuses, never claiming more than they say.

A shop says up to three things of an order: its status, its fulfilment and its payment.

1. A cancellation, a full refund or a return wins, wherever it is recorded.
2. Otherwise fulfilment decides whether the order has shipped. The order's status only adds detail,
   such as "on hold" to an order that has not.
3. Dates decide where the words leave it open.
4. An unpaid order that has not been packed is pending.
"""

import functools
from collections.abc import Collection
from typing import Literal

from quartet_orders.model.order import STATUSES, UNDONE, UNSHIPPED, Status
from quartet_orders.parsing.layouts import Layout, everyday
from quartet_orders.parsing.values.spelling import bare_word

Meaning = Status | Literal[""]
"""What a word says; "" if it leaves the matter to the dates."""

_YES = {
    *("yes", "y", "true", "t", "1", "x", "ja", "j", "oui", "si", "sim", "s"),
    *("はい", "済", "済み", "〇"),
}
_NO = {"no", "n", "false", "f", "0", "nein", "non", "nao", "nee", "いいえ", "未"}
_MARKS = {**dict.fromkeys("✓✔✅☑○", True), **dict.fromkeys("✗✘❌☐×", False)}
_FAILED_PAYMENT = ("expired", "failed", "declined")


def tick(cell: str) -> bool | None:
    """What a cell of a Yes/No column says. None for any other cell."""
    word = bare_word(cell.removesuffix(".0"))
    if word in _YES or word in _NO:
        return word in _YES
    return None if word else _MARKS.get(cell[:1])


def fulfilment_from_ticks(shipped: str = "", delivered: str = "", cancelled: str = "") -> str:
    """The fulfilment word that Yes/No columns stand for, or "" if they hold dates or nothing."""
    if tick(cancelled):
        return "cancelled"
    if tick(delivered):
        return "delivered"
    if tick(shipped) is not None:
        return "shipped" if tick(shipped) else "not shipped"
    return "not delivered" if tick(delivered) is False and not shipped else ""


def meaning(written: str, layout: Layout | None = None) -> Meaning:
    word = bare_word(written.removeprefix("wc-"))  # as WooCommerce's database spells statuses
    if "?" in written or (written and not word):
        return "unknown"
    if layout and word in layout.statuses:
        return layout.statuses[word]
    return everyday_words().get(word, "unknown")


@functools.cache
def everyday_words() -> dict[str, Meaning]:
    lists = everyday().statuses
    words: dict[str, Meaning] = {"": ""}
    for status in STATUSES:
        words |= dict.fromkeys(map(bare_word, [status, *lists.get(status, ())]), status)
    words |= dict.fromkeys(_accepted_words(), "processing")
    words |= dict.fromkeys(map(bare_word, lists["silent"]), "")
    return words


@functools.cache
def _accepted_words() -> set[str]:
    return set(map(bare_word, everyday().statuses["accepted"]))


@functools.lru_cache(maxsize=4096)
def status_of(
    layout: Layout,
    status: str = "",
    fulfilment: str = "",
    payment: str = "",
    shipped: bool = False,
    delivered: bool = False,
    cancelled: bool = False,
    refunded_in_full: bool = False,
) -> Status:
    """The three words are the shop's own. The flags say which of its dates have come."""
    of_order, of_goods = meaning(status, layout), meaning(fulfilment, layout)
    if cancelled or "cancelled" in (of_order, of_goods):
        return "cancelled"
    if refunded_in_full or "refunded" in (of_order, of_goods, meaning(payment)):
        return "refunded"
    if "returned" in (of_order, of_goods):
        return "returned"
    if of_goods == "unknown" and bare_word(status) in ("shipped", "delivered"):
        of_goods = ""  # a remark such as "on time" does not undo so plain a word
    stage = _stage(of_order, of_goods)
    only_accepted = stage == "processing" and bare_word(fulfilment or status) in _accepted_words()
    if delivered and (only_accepted or stage in ("", "shipped", "ready_for_pickup")):
        return "delivered"
    if shipped and (only_accepted or not stage):
        return "shipped"
    found = stage or layout.default_status
    return "pending" if found == "processing" and _is_unpaid(payment) else found


def _stage(of_order: Meaning, of_goods: Meaning) -> Meaning:
    if of_goods in ("pending", "processing"):  # both mean that nothing has gone out
        return of_order if of_order in ("pending", "on_hold", "packed") else "processing"
    if of_goods == "shipped" and of_order in ("ready_for_pickup", "delivered"):
        return of_order
    return of_goods or of_order


def _is_unpaid(payment: str) -> bool:
    has_failed = bare_word(payment) in _FAILED_PAYMENT
    return has_failed or tick(payment) is False or meaning(payment) in ("pending", "cancelled")


def combined(statuses: Collection[Status]) -> Status:
    """The status of an order whose rows disagree."""
    live = set(statuses).difference(UNDONE) or set(statuses)
    slowest = min(live, key=STATUSES.index)
    if slowest in UNSHIPPED and live & {"partially_shipped", "shipped", "delivered"}:
        return "partially_shipped"
    return slowest
