"""Who may call: holders of a static token, or of an OAuth access token meant for this server.

We are only a resource server. Issuing tokens is the issuer's job, and none is ever passed on.
"""

import hmac
import math
from typing import NamedTuple
from urllib.parse import urlsplit

import jwt

from quartet_mcp.http.exchange import Exchange, Refusal
from quartet_mcp.http.issuer import Issuer, IssuerDown, is_secure
from quartet_mcp.http.origins import is_loopback, require_origin
from quartet_mcp.server.registry import Offer, Server
from quartet_mcp.settings import BadSetting, Serving
from quartet_mcp.wire.jsonrpc import Json

READ, WRITE = "mcp:read", "mcp:write"
METADATA_PATH = "/.well-known/oauth-protected-resource"
MIN_TOKEN_LENGTH = 16
HOW_TO_AUTHENTICATE = (
    "set QUARTET_TOKEN or --oauth-issuer. "
    'To make a token: python -c "import secrets; print(secrets.token_urlsafe())"'
)


class Access(NamedTuple):
    subject: str
    may_write: bool
    expires: float = math.inf


_OWNER = Access(subject="", may_write=True)


class Authenticator:
    def __init__(self, server: Server, serving: Serving) -> None:
        _check_settings(server, serving)
        self._server = server
        self._serving = serving
        self._resource = serving.public_url or ""
        audience = serving.oauth_audience or self._resource
        self._issuer = Issuer(serving.oauth_issuer, audience) if serving.oauth_issuer else None

    def metadata(self) -> Json:
        """RFC 9728: tells a client where to get a token."""
        if self._issuer is None:
            raise Refusal(404, "This server does not use OAuth")
        return {
            "resource": self._resource,
            "resource_name": self._server.name,
            "authorization_servers": [self._serving.oauth_issuer],
            "scopes_supported": [READ, WRITE],
            "bearer_methods_supported": ["header"],
        }

    async def admit(self, exchange: Exchange) -> Access:
        static = self._serving.token
        if not static and not self._issuer:
            # It matters when the app is mounted in a server that listens more widely.
            if not is_loopback(exchange.client_address):
                raise Refusal(403, f"To serve other machines, {HOW_TO_AUTHENTICATE}")
            return _OWNER
        scheme, *tokens = exchange.headers.get("authorization", "").split() or [""]
        if scheme.lower() != "bearer":
            raise self._challenge(401, "Send a bearer token", scope=self._all_scopes())
        if len(tokens) != 1:
            raise self._challenge(400, "Malformed Authorization header", error="invalid_request")
        if static and hmac.compare_digest(tokens[0].encode(), static.encode()):
            return _OWNER
        return self._access(await self._claims(tokens[0]))

    def require_scope(self, access: Access, tool_names: list[str]) -> None:
        """Calling a tool that is not read-only takes the write scope."""
        if access.may_write:
            return
        for name in tool_names:
            tool = self._server.tools.get(name)
            if tool and _writes(tool):
                raise self._lacks(f"{READ} {WRITE}")

    async def _claims(self, token: str) -> Json:
        reason = "it is not this server's token"
        try:
            if self._issuer:
                return await self._issuer.verify(token)
        except IssuerDown:
            raise Refusal(503, "The token's issuer cannot be reached") from None
        except jwt.PyJWTError as error:
            reason = str(error)
        reason = f"Invalid token: {reason}"
        raise self._challenge(401, reason, error="invalid_token", scope=self._all_scopes())

    def _access(self, claims: Json) -> Access:
        subjects = self._serving.oauth_subject
        if subjects and claims["sub"] not in subjects:
            raise Refusal(403, "This server's owner has not listed your subject")
        granted = claims.get("scope", claims.get("scp"))  # Entra ID and Okta write "scp"
        scopes = granted if isinstance(granted, list) else str(granted).split()
        if READ not in scopes and WRITE not in scopes:
            raise self._lacks(READ)
        return Access(claims["sub"], may_write=WRITE in scopes, expires=float(claims["exp"]))

    def _all_scopes(self) -> str:
        """What full use takes. Many hosts ask the user once and cannot ask for more later."""
        return f"{READ} {WRITE}" if any(map(_writes, self._server.tools.values())) else READ

    def _lacks(self, scope: str) -> Refusal:
        reason = f"This takes the scope {scope}"
        return self._challenge(403, reason, error="insufficient_scope", scope=scope)

    def _challenge(self, status: int, reason: str, **fields: str) -> Refusal:
        if self._issuer:
            parts = urlsplit(self._resource)
            where = parts._replace(path=METADATA_PATH + parts.path.rstrip("/"))
            fields["resource_metadata"] = where.geturl()
        else:
            fields.pop("scope", None)
        details = ", ".join(f'{name}="{value}"' for name, value in fields.items())
        return Refusal(status, reason, {"www-authenticate": f"Bearer {details}".strip()})


def _writes(tool: Offer) -> bool:
    return not tool.definition["annotations"]["readOnlyHint"]


def _check_settings(server: Server, serving: Serving) -> None:
    if serving.oauth_issuer:
        _check_oauth(server, serving, serving.oauth_issuer)
    elif serving.oauth_subject or serving.oauth_audience:
        raise BadSetting("--oauth-subject and --oauth-audience need --oauth-issuer")
    elif not serving.token:
        _check_open_access(server, serving)
    elif len(serving.token) < MIN_TOKEN_LENGTH or " " in serving.token:
        raise BadSetting(f"QUARTET_TOKEN needs {MIN_TOKEN_LENGTH} characters or more, and no space")


def _check_oauth(server: Server, serving: Serving, issuer: str) -> None:
    if serving.token:  # one left in the shell would bypass every subject and scope check
        raise BadSetting("Use QUARTET_TOKEN or --oauth-issuer, not both")
    if not is_secure(issuer):
        raise BadSetting("--oauth-issuer must be an https URL")
    if not serving.public_url:
        raise BadSetting("OAuth needs --public-url, which tokens must name as their audience")
    if server.personal and not serving.oauth_subject:
        raise BadSetting("This server holds private data: say who may call with --oauth-subject")


def _check_open_access(server: Server, serving: Serving) -> None:
    if server.personal:
        raise BadSetting(
            "This server holds private data, and any account on this machine can reach its port. "
            f"To serve it over HTTP, {HOW_TO_AUTHENTICATE}"
        )
    if serving.public_url:
        _, host, _ = require_origin(serving.public_url, "--public-url")
        if not is_loopback(host):
            raise BadSetting(f"To serve {serving.public_url}, {HOW_TO_AUTHENTICATE}")
