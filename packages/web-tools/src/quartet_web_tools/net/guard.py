"""Which hosts may be reached: those on the public internet, and those that the user named.

A page can tell a model to fetch anything. Without this guard, that would include the router,
a cloud machine's credentials and every service that trusts localhost.
"""

import asyncio
import re
import socket
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

from quartet_web_tools.errors import Unreachable, WebError
from quartet_web_tools.net.urls import host_and_port, parse_url

Address = IPv4Address | IPv6Address

_GLOBAL_UNICAST = ip_network("2000::/3")
_NAT64 = ip_network("64:ff9b::/96")
# Not public, though `is_global` says otherwise in some or all Python versions.
_RESERVED = [
    ip_network("192.0.0.0/24"),  # protocol assignments
    ip_network("192.88.99.0/24"),  # 6to4 relays
    ip_network("168.63.129.16/32"),  # Azure's host agent
    ip_network("3fff::/20"),  # documentation
]
# One label, a private domain, or a number that a proxy might read as an address where we do not.
_LOCAL_NAME = re.compile(r"[^.]*|.*\.(localhost|localdomain|local|internal|lan|corp|arpa|\d[^.]*)")
# A look-up cannot be cancelled, so a few slow ones would fill asyncio's own small pool.
_look_ups = ThreadPoolExecutor(max_workers=32)


def is_public(address: Address) -> bool:
    if isinstance(address, IPv6Address):
        if address in _NAT64:
            return is_public(IPv4Address(address.packed[-4:]))
        if wrapped := address.ipv4_mapped or address.sixtofour:
            return is_public(wrapped)
        if address not in _GLOBAL_UNICAST:
            return False
    reserved = address.is_multicast or any(address in network for network in _RESERVED)
    return address.is_global and not reserved


def literal_address(host: str) -> Address | None:
    """The address that a host spells, old forms such as 0x7f.1 and 2130706433 included."""
    try:
        return ip_address(host) if ":" in host else IPv4Address(socket.inet_aton(host.rstrip(".")))
    except (ValueError, OSError):
        return None


async def resolve(host: str) -> list[Address]:
    """A name's addresses; none if it is unknown."""
    try:
        found = await asyncio.get_running_loop().run_in_executor(
            _look_ups, lambda: socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)
        )
    except OSError:
        return []
    return list(dict.fromkeys(ip_address(entry[4][0]) for entry in found))


class Guard:
    def __init__(self, allowed_hosts: Iterable[str]) -> None:
        self._allowed = {
            _allowance(name) for entry in allowed_hosts for name in entry.replace(",", " ").split()
        }

    async def addresses(self, host: str, port: int) -> list[Address]:
        """The addresses that a connection to this host may use; none if its name is unknown."""
        literal = literal_address(host)
        found = [literal] if literal else await resolve(host)
        if not self._allows(host, port):
            for address in found:
                if not is_public(address):
                    raise _refusal(host, f"{address} is a private or reserved address")
        return found

    async def check_for_proxy(self, host: str, port: int) -> None:
        """A proxy makes the connection itself, so all that we can check is what we ask it for."""
        if self._allows(host, port):
            return
        if not literal_address(host) and _LOCAL_NAME.fullmatch(host.rstrip(".")):
            raise _refusal(host, "it is not a public name")
        # An unknown name passes: on many networks only the proxy can look up public names.
        await self.addresses(host, port)

    def _allows(self, host: str, port: int) -> bool:
        name = _canonical(host)
        return (name, None) in self._allowed or (name, port) in self._allowed


def _canonical(host: str) -> str:
    return str(literal_address(host) or host.rstrip("."))


def _allowance(entry: str) -> tuple[str, int | None]:
    """A host with its port, or None for any port. A pasted URL is understood too."""
    if address := literal_address(entry):
        return str(address), None
    mistake = WebError(f"--allow-host takes HOST or HOST:PORT, not {entry!r}.")
    if re.fullmatch(r"[^/]*/\d+", entry):  # a range, such as 192.168.1.0/24
        raise mistake
    try:
        host, port = host_and_port(parse_url(entry))
    except WebError:
        raise mistake from None
    names_port = "://" in entry or ":" in entry.partition("/")[0].rpartition("]")[2]
    return _canonical(host), port if names_port else None


def _refusal(host: str, reason: str) -> Unreachable:
    return Unreachable(
        f"Refused to connect to {host}: {reason}. "
        f"The user can permit it by starting this server with --allow-host {host}."
    )
