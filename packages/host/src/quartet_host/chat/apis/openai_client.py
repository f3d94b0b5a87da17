"""The client that OpenAI's two APIs share."""

import openai

from quartet_host.chat.apis.base import CONNECT_SECONDS, Endpoint


def connect(endpoint: Endpoint) -> openai.AsyncOpenAI:
    client = openai.AsyncOpenAI(
        api_key=endpoint.key_to_send,
        base_url=endpoint.base_url,
        timeout=openai.Timeout(None, connect=CONNECT_SECONDS),
    )
    if endpoint.base_url:  # another service must not learn the user's OpenAI account
        client.organization = client.project = None
    return client
