import sys
from functools import cache

import pytest

from nmt_worker import backend
from tests.bot.simulated import Host, simulate

_models = cache(backend.Models)


@pytest.fixture(autouse=True)
def _isolated(tmp_path, monkeypatch):
    """Give each test its own store, and let all share the loaded models."""
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    monkeypatch.setattr(backend, "Models", _models)
    # Unloading an extension drops its modules, which would leave later tests with two copies of each class.
    modules = {name: module for name, module in sys.modules.items() if name.startswith("nmt_bot")}
    yield
    sys.modules.update(modules)


@pytest.fixture
async def world():
    """The extension with no settings at all, in a host."""
    async with simulate(Host()) as world:
        yield world
