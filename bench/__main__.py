"""Every benchmark, as Markdown: `uv run --group bench -m bench [EXTRACTION_DATA]`.

Each also runs alone, as `-m bench.NAME`. The soak takes longer, and is `-m bench.soak`.
"""

import shutil
import subprocess
import sys

from bench.peers import HERE

BENCHMARKS = [
    "protocol",
    "http_load",
    "features",
    "install_size",
    "weather",
    "orders",
    "orders_live",
    "notes",
    "notes_folder",
    "host",
    "tokens",
]


def run(name: str, *arguments: str) -> None:
    subprocess.run([sys.executable, "-m", f"bench.{name}", *arguments], check=True)


subprocess.run([shutil.which("npm") or "npm", "install", "--silent"], cwd=HERE, check=True)
for name in BENCHMARKS:
    run(name)
run("web_tools", *sys.argv[1:])
if sys.argv[1:]:
    run("extraction", *sys.argv[1:])
