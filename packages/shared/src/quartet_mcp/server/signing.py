"""Signed values: state that the client carries for us, so that any replica can carry on.

The client can read such a value but cannot change it, or use it for another purpose.
"""

import base64
import hashlib
import hmac
import time
from typing import Any

import msgspec

_canonical_json = msgspec.json.Encoder(order="sorted").encode


def fingerprint(value: Any) -> str:
    """The same for equal JSON values, whatever the order of their keys."""
    return hashlib.sha256(_canonical_json(value)).hexdigest()[:32]


def sign(key: bytes, value: Any, *, purpose: Any, lifetime: float) -> str:
    """`purpose` is signed but not sent: whoever verifies must arrive at the same one."""
    payload = base64.urlsafe_b64encode(_canonical_json([time.time() + lifetime, value]))
    return f"{payload.decode()}.{_signature(key, payload, purpose).decode()}"


def verify(key: bytes, token: str, *, purpose: Any) -> Any:
    """The signed value. Raises ValueError with the reason if it is not to be trusted."""
    payload, _, signature = token.encode().partition(b".")
    if not hmac.compare_digest(signature, _signature(key, payload, purpose)):
        raise ValueError("it was altered, or issued for another request, caller or server")
    expires, value = msgspec.json.decode(base64.urlsafe_b64decode(payload))
    if time.time() > expires:
        raise ValueError("it has expired")
    return value


def _signature(key: bytes, payload: bytes, purpose: Any) -> bytes:
    return hmac.digest(key, fingerprint(purpose).encode() + payload, "sha256").hex().encode()
