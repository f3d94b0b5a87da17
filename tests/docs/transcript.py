"""Running the `console` blocks of a page, and comparing their output with what the page shows."""

import contextlib
import os
import re
import shlex
import shutil
import subprocess

from tests.support import listening

PORT_SHOWN = "8000"


def blocks(page):
    """Each fenced block's language and text."""
    text = page.read_text(encoding="utf-8")
    return re.findall(r"^```(\w*)\n(.*?)^```$", text, re.DOTALL | re.MULTILINE)


def exchanges(page):
    """Each command after a `$`, and the output shown for it."""
    consoles = "".join(text for language, text in blocks(page) if language == "console")
    return [tuple(each.split("\n", 1)) for each in re.split(r"(?m)^\$ ", consoles)[1:]]


def matches(shown, output):
    """`...` stands for any text within a line or, alone on its line, for any lines."""
    pattern = "".join(
        r"(?:.*\n)*?" if line == "..." else ".*?".join(map(re.escape, line.split("..."))) + "\n"
        for line in shown.splitlines()
    )
    return re.fullmatch(pattern, output) is not None


def replay(page, translate=lambda words: words):
    """Run the page's commands in the working directory, with no shell, as Windows has none."""
    port = PORT_SHOWN
    assert exchanges(page)
    with contextlib.ExitStack() as left_running:
        for line, shown in exchanges(page):
            line, _, source = line.replace(f":{PORT_SHOWN}", f":{port}").partition(" < ")
            program, *arguments = translate(shlex.split(line))
            command = [shutil.which(program), *arguments]
            if command[-2:] == ["--http", PORT_SHOWN]:
                server = left_running.enter_context(listening(command[:-2]))
                port = re.search(r":(\d+)/", server.url)[1]
                output = server.announcement.replace(f":{port}", f":{PORT_SHOWN}")
            else:
                output = _output(command, source or os.devnull)
            assert matches(shown, output.replace("\r\n", "\n")), f"$ {line}\n{output}"


def _output(command, source):
    with open(source, "rb") as stdin:
        done = subprocess.run(
            command, stdin=stdin, stdout=subprocess.PIPE, stderr=subprocess.STDOUT
        )
    return done.stdout.decode("utf-8")
