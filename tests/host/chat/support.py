"""A whole chat inside the test's process, through the real SDKs."""

import asyncio

import pytest

from quartet_host.chat import endpoints
from quartet_host.chat.agent import Agent
from quartet_host.chat.apis.base import Endpoint
from quartet_host.chat.asking import Limits
from quartet_host.chat.permissions import Permissions
from quartet_host.config import dialects
from quartet_host.errors import HostError
from quartet_host.servers.host import Host
from tests.host.model_endpoint import Anthropic, Completions, Responses
from tests.host.support import lab, write_config
from tests.host.terminal.test_questions import Typist

each_api = pytest.mark.parametrize("api", [Anthropic, Completions, Responses])


async def chat(endpoint, *questions, allow=("*",), typed=(), servers=None, **limits):
    """Ask the questions in one conversation, and return the error that each ended in."""
    errors = []
    with endpoint:
        module, _ = endpoints.choose(endpoint.api, "scripted", endpoint.url)
        model = endpoints.connect(module, Endpoint("scripted", "sample-key", endpoint.url))
        async with Host(dialects.load(write_config(**servers or {"lab": lab()}))) as host:
            agent = Agent(host, model, Permissions(host, Typist(typed), allow), Limits(**limits))
            for question in questions or ["Go."]:
                try:
                    await asyncio.wait_for(agent.answer(question), 60)
                    errors.append(None)
                except HostError as error:
                    errors.append(str(error))
        await model.close()
    return errors
