"""The tags, other names and links that a text gives its note. Tools and files both come here."""

import functools
from typing import NamedTuple

from quartet_notes import limits
from quartet_notes.markdown import code, front_matter, hashtags, links
from quartet_notes.model import names


class Meaning(NamedTuple):
    front_matter_tags: list[str]
    hashtags: list[str]
    other_names: list[str]
    """The front matter's title and aliases."""
    links: list[links.Link]

    def all_tags(self, given: list[str]) -> list[str]:
        """The first spelling of each wins. A chat log has hundreds of #words, so there is a cut."""
        distinct: dict[str, str] = {}
        for tag in (*given, *self.front_matter_tags, *self.hashtags):
            if key := names.tag_key(tag):
                distinct.setdefault(key, tag)
        return list(distinct.values())[: limits.TAGS_PER_NOTE]

    def embedded_names(self) -> list[str]:
        return list(dict.fromkeys(link.target for link in self.links if link.is_embed))


@functools.lru_cache(maxsize=2)  # one edit or read asks about the same text several times
def meaning_of(text: str) -> Meaning:
    block = front_matter.block_of(text)
    prose = code.hide(text, block.body_start)
    tags, other_names = [], []
    for entry in block.entries:
        if entry.key in front_matter.TAG_KEYS:
            tags += front_matter.tags_in(entry) or []
        elif entry.key in front_matter.ALIAS_KEYS:
            other_names += front_matter.aliases_in(entry)
        elif entry.key in front_matter.TITLE_KEYS:
            other_names.append(front_matter.title_in(entry) or "")
    return Meaning(
        tags,
        hashtags.find(prose[block.body_start :]),
        [name for name in other_names if name.strip() and not names.UNPRINTABLE.search(name)],
        links.find(text, prose, block.body_start),
    )
