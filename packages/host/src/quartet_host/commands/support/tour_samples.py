"""What the tour shows in place of the real web and the user's own notes."""

import contextlib
import http.server
import socketserver
import threading
from collections.abc import Iterator
from pathlib import Path

_PAGE = b"""<!doctype html>
<title>A sample page</title>
<meta name="author" content="The Quartet tour">
<meta property="article:published_time" content="2026-09-12">
<nav><a href="/">Home</a> <a href="/about">About</a></nav>
<article>
  <h1>What an MCP server offers</h1>
  <p>The tour serves this sample page itself. Only the article is kept, as Markdown.</p>
  <ul>
    <li><b>Tools</b> are functions that a model decides to call.</li>
    <li><b>Resources</b> are documents that a host reads by URI.</li>
    <li><b>Prompts</b> are ready-made requests that a user picks.</li>
  </ul>
</article>
<footer>Menus and footers like this one are left out.</footer>
"""
_NOTES = {
    "London.md": "A sample note. #travel\n\n## Museums\n\nMost are free.\n\n## Food\n\nMarkets.\n",
    "Lists/Packing.md": "A sample note. For [[London]], take an umbrella. #travel\n",
}


def write_sample_notes(folder: Path) -> None:
    for name, text in _NOTES.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")


@contextlib.contextmanager
def serve_sample_page() -> Iterator[str]:
    # Not HTTPServer, whose look-up of its own name can wait on DNS.
    with socketserver.TCPServer(("127.0.0.1", 0), _SamplePage) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_address[1]}/sample"
        finally:
            server.shutdown()


class _SamplePage(http.server.BaseHTTPRequestHandler):
    def do_GET(self) -> None:
        if self.path != "/sample":
            self.send_error(404)
            return
        self.send_response(200)
        self.send_header("Content-Type", "text/html; charset=utf-8")
        self.end_headers()
        self.wfile.write(_PAGE)

    def log_message(self, format: str, *args: object) -> None:
        """Say nothing: the default writes each request on stderr."""
