"""Reading and splicing JSON with comments."""

import json
import random

import pytest

from quartet_host.config import jsonc
from tests.support import fuzz_count

PATH, VALUE = ("servers", "new"), {"command": "/bin/é", "args": ["// not a comment"]}
LAYOUTS = [
    '{"servers": {}}',
    '{"servers":{"a":1},"big":123456789012345678901234567890.10}',
    '{\n  "servers": {\n    "a": {"x": [1, 2,],}, // why a\n  },\n}\n',
    '{\r\n\t"servers": {\r\n\t\t"a": 1 // last\r\n\t}\r\n}\r\n',
    '// top\n{ /* "servers": {} */ "servers": {\n    // none yet\n  }\n}\n// bottom',
    '{"url": "http://x/*y*/", "quote": "\\",}", "servers": {"a": 1}}',
]


@pytest.mark.parametrize("text", LAYOUTS)
def test_a_member_goes_in_and_comes_out_without_a_trace(text):
    added = jsonc.put(text, PATH, VALUE)
    expected = jsonc.loads(text)
    expected["servers"]["new"] = VALUE
    assert jsonc.loads(added) == expected
    assert jsonc.delete(added, PATH) == text


@pytest.mark.parametrize("text", ["", " \n", "{}", "// nothing yet"])
def test_missing_objects_are_made(text):
    assert jsonc.loads(jsonc.put(text, PATH, 1)) == {"servers": {"new": 1}}


def test_an_addition_looks_like_the_rest_of_the_file():
    text = json.dumps({"servers": {"a": 1}}, indent=4)
    expected = json.dumps({"servers": {"a": 1, "new": VALUE}}, indent=4, ensure_ascii=False)
    assert jsonc.put(text, PATH, VALUE) == expected


def test_errors_name_the_true_line():
    with pytest.raises(ValueError, match="line 4"):
        jsonc.loads('{\n/* two\nlines */\n"a" 1}')


def test_an_unclosed_comment_is_an_error():
    with pytest.raises(ValueError, match="Extra data"):
        jsonc.loads("{} /* and then")


def test_fuzz_edits_keep_every_other_member_and_comment():
    rng = random.Random(1)

    def gap():
        comment = f'c{rng.getrandbits(40)}" }},'
        return rng.choice(["", " ", "\n  ", "\r\n", f"/*{comment}*/", f" //{comment}\n"])

    for _ in range(fuzz_count(500)):
        servers = {
            name: rng.choice([1, "//", [], {"k": ",}"}]) for name in "abc"[: rng.randrange(4)]
        }
        members = [
            f'{gap()}"{name}": {json.dumps(value)}{gap()}' for name, value in servers.items()
        ]
        tail = rng.choice(["", ","]) if members else ""
        text = f'{gap()}{{{gap()}"servers":{{{",".join(members)}{tail}{gap()}}}{gap()}}}{gap()}'
        name = rng.choice("abcd")
        if name in servers and rng.random() < 0.6:
            changed = jsonc.delete(text, ("servers", name))
            del servers[name]
        else:
            changed = jsonc.put(text, ("servers", name), VALUE)
            servers[name] = VALUE
        assert jsonc.loads(changed) == {"servers": servers}, text
        assert changed.count('" },') == text.count('" },'), text
        if not tail and '" },' not in text:  # plain JSON stays plain, for the hosts that need it
            assert json.loads(changed) == {"servers": servers}, text
