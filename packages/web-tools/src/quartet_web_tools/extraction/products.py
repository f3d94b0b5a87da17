"""Add what a product's page declares in JSON-LD, and shows only when its scripts have run."""

import re

from quartet_web_tools.extraction.json_ld import Thing, objects, of_type, text_of

_PRODUCT = re.compile(r"^Product(?:Group)?$")
_NOT_A_WORD = re.compile(r"[\W_]+")
_COMPARED = 40  # letters and digits
_MOST_OFFERS = 5


def declared_facts(things: list[Thing], markdown: str) -> list[str]:
    """Paragraphs for the price, and for the description if the text lacks it."""
    products = of_type(things, _PRODUCT)
    if len({text_of(product) for product in products}) != 1:
        return []  # a list of products has no price of its own
    product = products[0]
    facts = []
    offers = dict.fromkeys(filter(None, map(_offer, objects(product.get("offers")))))
    if 0 < len(offers) <= _MOST_OFFERS:
        facts.append(f"Declared price: {'; '.join(offers)}")
    description = text_of(product.get("description"))
    if _letters(description)[:_COMPARED] not in _letters(markdown):
        facts.append(f"Declared description: {description}")
    return facts


def _offer(offer: Thing) -> str:
    """Such as "49.00 USD, InStock"."""
    ends = (text_of(offer.get("lowPrice")), text_of(offer.get("highPrice")))
    price = text_of(offer.get("price")) or " to ".join(dict.fromkeys(filter(None, ends)))
    if not price.strip("0., "):
        return ""  # shops write zero for a price that they do not give
    amount = f"{price} {text_of(offer.get('priceCurrency'))}".strip()
    availability = text_of(offer.get("availability")).rpartition("/")[2]
    return f"{amount}, {availability}" if availability else amount


def _letters(text: str) -> str:
    return _NOT_A_WORD.sub("", text).lower()
