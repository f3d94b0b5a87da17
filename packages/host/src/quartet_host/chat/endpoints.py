"""Choosing the API, the model and the key, from the options and the environment."""

import importlib
import os

from quartet_host.chat.apis.base import Endpoint, Model
from quartet_host.errors import HostError

DEFAULT_MODELS = {"anthropic": "claude-sonnet-5-6", "openai": "gpt-5.5"}
API_CHOICES = (*DEFAULT_MODELS, "openai-responses")


def choose(api: str | None, model: str | None, base_url: str | None) -> tuple[str, Endpoint]:
    """The name of a module in `apis`, and where it should send its requests."""
    if base_url:
        return _module(api or "openai", is_elsewhere=True), _other_service(model, base_url)
    candidates = _candidates(api, model)
    for candidate in candidates:
        if key := os.environ.get(_key_variable(candidate), "").strip():
            is_elsewhere = bool(os.environ.get("OPENAI_BASE_URL"))  # the SDK reads it
            endpoint = Endpoint(model or DEFAULT_MODELS[_vendor(candidate)], key)
            return _module(candidate, is_elsewhere=is_elsewhere), endpoint
    variables = " or ".join(map(_key_variable, candidates))
    raise HostError(f"Set {variables}, or name a local model with --base-url and --model.")


def connect(module: str, endpoint: Endpoint) -> Model:
    """The SDKs are optional and slow to import, so only the chosen one is imported."""
    try:
        model: Model = importlib.import_module(f"quartet_host.chat.apis.{module}").Api(endpoint)
    except ModuleNotFoundError as error:
        package = "anthropic" if module == "anthropic_messages" else "openai"
        install = f'uv tool install "./packages/host[{package}]"'
        raise HostError(f"Chat needs {package}. In the checkout, run: {install}") from error
    return model


def _other_service(model: str | None, base_url: str) -> Endpoint:
    if not model:
        raise HostError("With --base-url, name the model with --model.")
    # The key for Anthropic or OpenAI is not for whoever runs this address. Nor are the
    # headers that their SDKs take from the environment, which often hold a gateway's key.
    for vendor in DEFAULT_MODELS:
        os.environ.pop(f"{vendor.upper()}_CUSTOM_HEADERS", None)
    return Endpoint(model, os.environ.get("QUARTET_CHAT_API_KEY", "").strip(), base_url)


def _candidates(api: str | None, model: str | None) -> list[str]:
    if api:
        return [api]
    if model:
        return ["anthropic" if model.startswith("claude") else "openai"]
    return list(DEFAULT_MODELS)


def _module(api: str, *, is_elsewhere: bool) -> str:
    if api == "anthropic":
        return "anthropic_messages"
    return "chat_completions" if api == "openai" and is_elsewhere else "openai_responses"


def _vendor(api: str) -> str:
    return api.partition("-")[0]


def _key_variable(api: str) -> str:
    return f"{_vendor(api).upper()}_API_KEY"
