"""Finding a program, and stopping it together with the programs that it has started.

Launchers such as npx and uvx run the real server as their child, so stopping one process is not
enough. POSIX has process groups for this, and Windows has job objects. On both, the server is kept
apart from the terminal, because Ctrl+C is meant for the host.
"""

import contextlib
import os
import shutil
import signal
import subprocess
import sys
from collections.abc import Iterable
from typing import Any


def find_program(name: str, folders: Iterable[str]) -> str | None:
    """The program in the first of these folders that has it.

    `shutil.which(name, path=...)` is not enough: on Windows it tries the current folder first.
    """
    for folder in filter(None, folders):
        for ending in _endings_to_try(name):
            candidate = os.path.abspath(os.path.join(folder, name + ending))
            if shutil.which(candidate):
                return candidate
    return None


def _endings_to_try(name: str) -> list[str]:
    if sys.platform != "win32":
        return [""]
    endings = os.environ.get("PATHEXT", ".com;.exe;.bat;.cmd").lower().strip(";").split(";")
    return [""] if name.lower().endswith(tuple(endings)) else endings


if sys.platform == "win32":
    import ctypes
    from ctypes.wintypes import HANDLE

    _CREATE_SUSPENDED = 0x4
    _SET_QUOTA_TERMINATE_AND_RESUME = 0x100 | 0x1 | 0x800
    _kernel = ctypes.WinDLL("kernel32")
    _kernel.CreateJobObjectW.restype = _kernel.OpenProcess.restype = HANDLE

    # The process starts paused, so that it has no child before it is in the job.
    LAUNCH_OPTIONS: dict[str, Any] = {
        "creationflags": subprocess.CREATE_NEW_PROCESS_GROUP | _CREATE_SUSPENDED
    }

    class ProcessTree:
        """A process that was started with LAUNCH_OPTIONS, and all of its descendants."""

        def __init__(self, pid: int) -> None:
            self._job = HANDLE(_kernel.CreateJobObjectW(None, None))
            process = HANDLE(_kernel.OpenProcess(_SET_QUOTA_TERMINATE_AND_RESUME, False, pid))
            _kernel.AssignProcessToJobObject(self._job, process)
            ctypes.WinDLL("ntdll").NtResumeProcess(process)
            _kernel.CloseHandle(process)

        def stop(self, *, force: bool) -> None:
            """Windows has no gentler way, so `force` makes no difference."""
            _kernel.TerminateJobObject(self._job, 1)

        def release(self) -> None:
            _kernel.CloseHandle(self._job)

else:
    LAUNCH_OPTIONS: dict[str, Any] = {"start_new_session": True}

    class ProcessTree:
        """A process that was started with LAUNCH_OPTIONS, and all of its descendants."""

        def __init__(self, pid: int) -> None:
            self._group = pid

        def stop(self, *, force: bool) -> None:
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.killpg(self._group, signal.SIGKILL if force else signal.SIGTERM)

        def release(self) -> None:
            """A process group holds nothing that must be given back."""
