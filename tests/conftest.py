"""Fixtures that every test folder shares."""

import os
import signal

import pytest

from tests.cluster import Cluster


@pytest.fixture(scope="session", autouse=True)
def _no_user_settings(tmp_path_factory):
    """Keep the tests away from the developer's own Redis, models and token."""
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith("NMT_") or name == "DISCORD_TOKEN"]:
            patch.delenv(name)
        patch.setenv("NMT_MODELS_DIR", str(tmp_path_factory.mktemp("models")))
        yield


@pytest.fixture(scope="session", autouse=True)
def _interruptible():
    """A shell's background job ignores Ctrl-C, and so would the commands that the tests interrupt."""
    signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session")
def cluster(tmp_path_factory):
    """Redis and one worker, shared by all tests: use them, but do not stop them."""
    with Cluster(tmp_path_factory.mktemp("cluster")) as cluster:
        cluster.start_worker()
        yield cluster


@pytest.fixture
def empty_cluster(tmp_path_factory):
    """A Redis of the test's own, with no worker yet."""
    with Cluster(tmp_path_factory.mktemp("cluster")) as cluster:
        yield cluster
