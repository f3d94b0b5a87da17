"""Which of a host's config files to change."""

from pathlib import Path

from quartet_host.config import own_servers
from quartet_host.config.apps import App
from quartet_host.config.file import ConfigFile
from quartet_host.errors import HostError
from quartet_host.install import editing, entries

Place = tuple[App, Path]  # a file, and how entries are spelled in it


def places(app: App, named_file: Path | None, *, for_project: bool) -> list[Place]:
    """The files that may hold our entries. New entries go to the first.

    A host that has moved its config still reads the old file. If our entries are there, they
    are updated there, so that they keep their settings and the host lists no server twice.
    """
    if named_file:
        return [(_spelling_of(app, named_file), named_file.absolute())]
    current = (app, _path(app, for_project))
    if app.older is None:
        return [current]
    older = (app.older, _path(app.older, for_project))
    return [older, current] if _has_our_entries(*older) else [current]


def _path(app: App, for_project: bool) -> Path:
    if not for_project:
        return app.user_file().absolute()
    if app.project_file is None:
        raise HostError(f"{app.title} has no project-level config. Leave out --project.")
    return Path.cwd() / app.project_file


def _spelling_of(app: App, path: Path) -> App:
    has_current_name = path.name in (app.user_file().name, app.project_file)
    return app if has_current_name or app.older is None else app.older


def _has_our_entries(app: App, path: Path) -> bool:
    try:
        existing = editing.entries_in(ConfigFile.read(path), app.section)
    except HostError:  # most often, there is no such file
        return False
    return any(
        entries.is_ours(server, existing.get(entries.entry_name(server)))
        for server in own_servers.NAMES
    )
