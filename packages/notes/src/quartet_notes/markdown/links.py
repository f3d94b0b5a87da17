"""The links and embeds in a text, with their positions, so that a rename can rewrite them.

Every repeat in the pattern is bounded, so that odd text cannot make it slow.
"""

import html
import re
from typing import NamedTuple
from urllib.parse import unquote

_DESTINATION = r"""\( \s{0,9}+ (?:
      < (?P<angled{n}> [^<>\n]{1,500}+ ) >
    | (?P<inline{n}> (?: [^()"\n] | \( [^()\n]{0,50}+ \) ){1,500} ) )"""
_STARTS_A_LINE = r"(?<! [^\n ]\[ ) (?<! [^\n ][ ]\[ )"  # the [ before it, which may be indented
_LINK = rf"""(?x)
      \[\[ (?P<wiki> [^]\[|\#\n]{{1,500}}+ ) (?= [^\n]{{0,500}}? \]\] )   # [[Plan#Costs|the plan]]
    | \[ [^]\[]{{0,1000}}+ \] {_DESTINATION.replace("{n}", "1")}          # [the plan](Plan.md)
    | \] (?<= \)\] ) {_DESTINATION.replace("{n}", "2")}                   # [![](a.png)](Plan.md)
    | \[ {_STARTS_A_LINE} [^]\[^\n][^]\[\n]{{0,200}}+ \]: [ ]{{0,9}}+ <?  # [label]: photo.png
        (?P<defined> (?<=<) [^<>\n]{{1,500}}+ | [^\s>]{{1,500}}+ )
    | < (?i: img | audio | source ) \b [^<>]{{0,500}}? \s src=["'] (?P<html> [^"'<>]{{1,500}}+ )
"""
_AFTER_THE_PATH = r"[?#]| '| =\d"  # a query, a heading, a title or a size
_ELSEWHERE = r"(?i)(?!file:)[a-z][a-z0-9+.-]{1,30}:|//"
_ESCAPED_IN_YAML = {"'": "''", '"': '\\"'}
CANNOT_BE_IN_A_WIKILINK = re.compile(r"[]\[|#]")


class Link(NamedTuple):
    target: str
    """The note or file that it names, without any heading."""
    start: int
    end: int
    """Where the target is written."""
    is_wikilink: bool
    is_embed: bool
    quote: str
    """In the front matter, the quotation mark around it."""

    @property
    def is_path(self) -> bool:
        """Obsidian finds [[Plan]] wherever it is, but editors follow any other link as a path."""
        return not self.is_wikilink or self.target.startswith(("./", "../"))

    @property
    def reference(self) -> str:
        """The target, marked with ./ where Markdown would look beside the note first."""
        is_plain = self.is_wikilink or self.target.startswith(("/", "./", "../"))
        return self.target if is_plain else f"./{self.target}"


def find(text: str, prose: str, body_start: int) -> list[Link]:
    """The links to local notes and files. `prose` is the text with its code hidden."""
    links = (_link(text, match, body_start) for match in re.finditer(_LINK, prose))
    return [link for link in links if link.target]


def rewrite(text: str, new_targets: dict[Link, str]) -> str:
    parts, done = [], 0
    for link in sorted(new_targets, key=lambda link: link.start):
        parts += [text[done : link.start], _spelled(text, link, new_targets[link])]
        done = link.end
    return "".join([*parts, text[done:]])


def _link(text: str, match: re.Match[str], body_start: int) -> Link:
    kind = match.lastgroup or ""
    start = match.start(kind)
    written = text[start : match.end(kind)]
    if kind == "wiki":
        written = written.removesuffix("\\")  # in a table, the | after it is escaped
        target = written
    else:
        written = re.split(rf"(?<!&)(?:{_AFTER_THE_PATH})", written)[0]
        target = "" if re.match(_ELSEWHERE, written) else unquote(html.unescape(written))
    is_embed = kind in ("defined", "html") or text.endswith("!", 0, match.start())
    quote = _quote_before(text, match.start()) if start < body_start else ""
    if quote:
        target = target.replace(_ESCAPED_IN_YAML[quote], quote)
    end = start + len(written.rstrip())
    start = end - len(written.strip())
    return Link(target.strip().replace("\\", "/"), start, end, kind == "wiki", is_embed, quote)


def _quote_before(text: str, position: int) -> str:
    before = text[max(0, position - 2) : position].removesuffix("!")[-1:]
    return before if before in _ESCAPED_IN_YAML else ""


def _spelled(text: str, link: Link, target: str) -> str:
    if link.quote:
        target = target.replace(link.quote, _ESCAPED_IN_YAML[link.quote])
    if link.is_wikilink:
        return target
    is_angled = text[link.start - 1] == "<"
    special = r"[%#?<>:]" if is_angled else r"""[%#?<>: ()"]"""
    return re.sub(special, lambda found: f"%{ord(found[0]):02X}", target)
