"""Give the text that a page declares in JSON-LD, and shows only when its scripts have run."""

import re

from quartet_web_tools.extraction.json_ld import Thing, objects, of_type, text_of

_PRODUCT = re.compile(r"^Product(?:Group)?$")
_WRITING = re.compile(r"Article$|Posting$")
_NOT_A_WORD = re.compile(r"[\W_]+")
_COMPARED = 40  # letters and digits
_MOST_OFFERS = 5


def product_facts(things: list[Thing], markdown: str) -> list[str]:
    """Paragraphs for a product's price, and for its description if `markdown` lacks that."""
    products = of_type(things, _PRODUCT)
    if len({text_of(product) for product in products}) != 1:
        return []  # a list of products has no price of its own
    facts = []
    offers = dict.fromkeys(filter(None, map(_offer, objects(products[0].get("offers")))))
    if 0 < len(offers) <= _MOST_OFFERS:
        facts.append(f"Declared price: {'; '.join(offers)}")
    description = text_of(products[0].get("description"))
    if _letters(description)[:_COMPARED] not in _letters(markdown):
        facts.append(f"Declared description: {description}")
    return facts


def declared_text(things: list[Thing]) -> list[str]:
    """Paragraphs of all that is declared, for a page that shows nothing."""
    bodies = (text_of(writing.get("articleBody")) for writing in of_type(things, _WRITING))
    texts = [f"Declared text: {body}" for body in bodies if body]
    return texts + product_facts(things, "")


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
