"""The filters of a search, and what each one means for every source."""

import re
from datetime import date
from typing import Literal, NamedTuple

import msgspec

from quartet_mcp.kit.text import fold
from quartet_orders.model.order import OPEN, UNSHIPPED, Order, Status, due_day_of, iso_day

StatusFilter = Literal[Status, "unshipped"]
Fact = Literal["status", "customer", "item", "order date", "due date"]
"""Something about an order that a filter needs."""

_EMAIL = re.compile(r"[^\s<>(),;\"]+@[^\s<>(),;\"]+\.\w+")
_WORD = re.compile(r"[^\s<>(),;\"]+")
_TITLE_OR_INITIAL = re.compile(r"(mr|mrs|ms|mx|miss|dr|prof|sir|herr|frau|mme|jr|sr|[a-z])\.?")


class Customer(NamedTuple):
    """A customer as someone typed them, without case or accents."""

    words: list[str]
    email: str
    """A whole email address, if one was typed."""
    parts: list[str]
    """The words as they are looked for. One letter must start a word, or it matches everyone."""

    @classmethod
    def parse(cls, typed: str) -> "Customer":
        """Reads `Dr Ann B. Sample`, `Sample, Ann` and `Ann Sample <ann@example.com>`."""
        text = fold(typed).replace("mailto:", "")
        found = _EMAIL.search(text)
        email = found[0] if found else ""
        words = _WORD.findall(text.replace(email, ""))
        names = [word for word in words if not _TITLE_OR_INITIAL.fullmatch(word)]
        # A shop may not have the title or the initial. But in "Customer B" the letter is a name.
        if len(names) < min(len(words), 2) and names:
            names = [word.rstrip(".") for word in words if word in names or _is_letter(word)]
        words = names or words
        return cls(words, email, [f" {word}" if _is_letter(word) else word for word in words])

    def matches(self, name: str, email: str) -> bool:
        """Both are folded. Where each side has a whole address, that alone decides."""
        if self.email and email:
            return self.email == email
        return bool(self.parts) and all(map(f" {name} {email}".__contains__, self.parts))


def _is_letter(word: str) -> bool:
    return word.isascii() and len(word.rstrip(".")) == 1


def item_words(typed: str) -> list[str]:
    """An item matches if its name, variant and SKU together hold each of these, once folded."""
    words = _WORD.findall(fold(typed))
    # "mugs" also finds "Blue mug".
    return [word.removesuffix("s") if word.isalpha() and len(word) > 3 else word for word in words]


def item_matches(words: list[str], folded_item: str) -> bool:
    return all(word in folded_item for word in words)


class Query(msgspec.Struct, frozen=True, kw_only=True):
    customer: str | None = None
    item: str | None = None
    status: StatusFilter | None = None
    since: date | None = None
    until: date | None = None
    late: bool = False
    today: date = msgspec.field(default_factory=date.today)

    @property
    def statuses(self) -> tuple[Status, ...] | None:
        """The statuses that an order may have, or None for any."""
        if self.status is None:
            return OPEN if self.late else None
        wanted = UNSHIPPED if self.status == "unshipped" else (self.status,)
        return tuple(status for status in wanted if status in OPEN or not self.late)

    def matches(self, order: Order) -> bool:
        return all(self._verdicts(order).values())

    def missing_fact(self, order: Order) -> Fact | None:
        """What the order lacks, if that is all that keeps it from matching."""
        verdicts = self._verdicts(order)
        if False in verdicts.values():
            return None
        return next((fact for fact, verdict in verdicts.items() if verdict is None), None)

    def _verdicts(self, order: Order) -> dict[Fact, bool | None]:
        """Whether the order passes each filter; None where it lacks what the filter needs."""
        verdicts: dict[Fact, bool | None] = {}
        if self.statuses is not None:
            passes = order.status in self.statuses
            verdicts["status"] = None if order.status == "unknown" and not passes else passes
        if self.customer:
            verdicts["customer"] = _is_for(order, Customer.parse(self.customer))
        if self.item:
            verdicts["item"] = _has_item(order, item_words(self.item))
        if self.since or self.until:
            day = iso_day(order.ordered_on)
            first, last = self.days
            verdicts["order date"] = first <= day <= last if day else None
        if self.late:
            due = due_day_of(order)
            verdicts["due date"] = due < str(self.today) if due else None
        return verdicts

    @property
    def days(self) -> tuple[str, str]:
        """The first and the last ISO day on which an order may have been placed."""
        return str(self.since or date.min), str(self.until or date.max)


def _is_for(order: Order, customer: Customer) -> bool | None:
    name, email = fold(order.customer or ""), fold(order.email or "")
    return customer.matches(name, email) if name or email else None


def _has_item(order: Order, words: list[str]) -> bool | None:
    texts = [fold(item.searched_text) for item in order.items]
    return any(item_matches(words, text) for text in texts) if texts else None
