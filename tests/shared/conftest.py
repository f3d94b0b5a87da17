import pytest

from tests.shared import lab
from tests.shared.wire import Peer


@pytest.fixture
def server():
    return lab.create_server()


@pytest.fixture
async def peer(server):
    peer = Peer(server)
    yield peer
    await peer.connection.close(grace=0)
