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
_LINK = rf"""(?x)
      \[\[ (?P<wiki> [^]\[|\#\n]{{1,500}}+ ) (?= [^\n]{{0,500}}? \]\] )   # [[Plan#Costs|the plan]]
    | \[ [^]\[]{{0,1000}}+ \] {_DESTINATION.replace("{n}", "1")}          # [the plan](Plan.md)
    | \] (?<= \)\] ) {_DESTINATION.replace("{n}", "2")}                   # [![](a.png)](Plan.md)
    | \[ (?<! [^\n]\[ ) [^]\[^\n][^]\[\n]{{0,200}}+ \]: [ ]{{0,9}}+ <?
        (?P<defined> [^\s>]{{1,500}}+ )                                   # [label]: photo.png
    | < (?i: img | audio | source ) \b [^<>]{{0,500}}? \s src=["'] (?P<html> [^"'<>]{{1,500}}+ )
"""
_AFTER_THE_PATH = r"[?#]| '| =\d"  # a query, a heading, a title or a size
_ELSEWHERE = r"(?i)(?!file:)[a-z][a-z0-9+.-]{1,30}:|//"
CANNOT_BE_IN_A_WIKILINK = re.compile(r"[]\[|#]")


class Link(NamedTuple):
    target: str
    """The note or file that it names, without any heading."""
    start: int
    end: int
    """Where the target is written."""
    is_wikilink: bool
    is_embed: bool

    @property
    def reference(self) -> str:
        """The target, marked with ./ where Markdown would look beside the note first."""
        is_plain = self.is_wikilink or self.target.startswith(("/", "./", "../"))
        return self.target if is_plain else f"./{self.target}"


def find(text: str, prose: str) -> list[Link]:
    """The links to local notes and files. `prose` is the text with its code hidden."""
    links = (_link(text, match) for match in re.finditer(_LINK, prose))
    return [link for link in links if link.target]


def rewrite(text: str, new_targets: dict[Link, str]) -> str:
    parts, done = [], 0
    for link in sorted(new_targets, key=lambda link: link.start):
        parts += [text[done : link.start], _spelled(text, link, new_targets[link])]
        done = link.end
    return "".join([*parts, text[done:]])


def _link(text: str, match: re.Match[str]) -> Link:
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
    end = start + len(written.rstrip())
    return Link(target.strip().replace("\\", "/"), start, end, kind == "wiki", is_embed)


def _spelled(text: str, link: Link, target: str) -> str:
    if link.is_wikilink:
        return target
    is_angled = text[link.start - 1] == "<"
    special = r"[%#?<>:]" if is_angled else r"""[%#?<>: ()"]"""
    return re.sub(special, lambda found: f"%{ord(found[0]):02X}", target)
