"""What Markdown text points at: the images and audio that it embeds, and its #tags.

Every repeat in these patterns is bounded, so that odd text cannot make them slow.
"""

import html
import re
from pathlib import PurePosixPath
from urllib.parse import unquote

_MEDIA_SUFFIXES = (
    *(".avif", ".bmp", ".gif", ".heic", ".jpeg", ".jpg", ".png", ".svg", ".tif", ".tiff", ".webp"),
    *(".3gp", ".aac", ".flac", ".m4a", ".mp3", ".ogg", ".opus", ".wav", ".webm"),
)
_CODE = r"(?ms)^[ \t>]{0,40}(`{3,}+|~{3,}+)[^`\n]*+$.*?(?:^[ \t>]{0,40}\1|\Z)|`[^`\n]{1,500}+`"
_EMBED = r"""(?xm)
      !\[\[ (?P<wiki> [^]\[|\#\n]{1,500}+ )                            # ![[photo.png|300]]
    | !\[ [^]\[]{0,1000}+ \] \( \s{0,9}+
        (?: < (?P<angled> [^<>\n]{1,500}+ ) >                          # ![alt](<my photo.png>)
          | (?P<inline> (?>(?: [^()"\n] | \( [^()\n]{0,50}+ \) ){1,500}) ) )  # ![alt](photo.png)
    | ^\[ [^]\[\n]{1,200}+ \]: [ ]{0,9}+ <? (?P<defined> [^\s>]{1,500}+ )  # [label]: photo.png
    | <(?i: img | audio | source ) \b [^<>]{0,500}? \s src=["'] (?P<html> [^"'<>]{1,500}+ )
"""
_ENDS_A_TAG = (
    r"\s\x00-\x1f\x7f-\x9f\u202a-\u202e"  # spaces and controls
    r"!-,.:-@\[-^`{-~"  # ASCII punctuation, except - / _
    r"\u2010-\u2027\u3001-\u3011\uff01-\uff1f"  # dashes, curly quotes and CJK punctuation
)
_TAG = rf"#(?<!\S#)([^{_ENDS_A_TAG}]{{1,100}}+)"  # a # that starts a word


def is_media(name: str) -> bool:
    return PurePosixPath(name).suffix.lower() in _MEDIA_SUFFIXES


def embedded_names(content: str) -> list[str]:
    """The local images and audio that the text embeds, in order, as it names them."""
    names = []
    for match in re.finditer(_EMBED, _without_code(content)):
        name = match[match.lastgroup or 0]
        if match.lastgroup == "wiki":
            name = name.removesuffix("\\")  # in a table, the | after it is escaped
        else:
            name = unquote(re.split(r"[?#]| '| =\d", html.unescape(name))[0])
        name = name.strip().replace("\\", "/")
        if is_media(name) and not re.match(r"(?i)https?:|data:|//", name):
            names.append(name)
    return list(dict.fromkeys(names))


def inline_tags(content: str) -> list[str]:
    """As in Obsidian, #1984 is not a tag. Nor is a colour such as #ff8800."""
    tags = re.findall(_TAG, _without_code(content))
    return [tag for tag in tags if not re.fullmatch(r"[\d/_-]+|(?=.*\d)[\da-fA-F]{6}", tag)]


def _without_code(content: str) -> str:
    return re.sub(_CODE, "`", content) if "`" in content or "~~~" in content else content
