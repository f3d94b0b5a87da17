"""A host's config file as text and as data. What the data means is in `dialects.py`."""

import json
import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from quartet_host.config import jsonc
from quartet_host.errors import HostError

MAX_BYTES = 64 * 1024 * 1024  # Claude Code keeps its history in the same file


@dataclass(frozen=True)
class ConfigFile:
    path: Path
    text: str = ""
    encoding: str = "utf-8"

    @classmethod
    def read(cls, path: Path) -> Self:
        try:
            with path.open("rb") as file:
                raw = file.read(MAX_BYTES + 1)
            if len(raw) > MAX_BYTES:
                raise HostError(f"{path} is over {MAX_BYTES >> 20} MB: too large for a config.")
            encoding = json.detect_encoding(raw)
            return cls(path, raw.decode(encoding), encoding)
        except OSError as error:
            raise HostError(f"Cannot read {path}: {error.strerror}.") from error
        except UnicodeDecodeError as error:
            raise HostError(f"{path} is not UTF-8 text: {error}.") from error

    @property
    def is_toml(self) -> bool:
        return self.path.suffix.lower() == ".toml"

    def parse(self) -> dict[str, Any]:
        language = "TOML" if self.is_toml else "JSON"
        try:
            data = tomllib.loads(self.text) if self.is_toml else jsonc.loads(self.text)
        except ValueError as error:
            raise HostError(f"{self.path} is not valid {language}: {error}.") from error
        except RecursionError as error:
            raise HostError(f"{self.path} is nested too deeply to be a config.") from error
        if not isinstance(data, dict):
            raise HostError(f"{self.path} must hold one JSON object.")
        return data
