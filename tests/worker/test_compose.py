"""The compose file's own commands and environment, run as plain processes on an install made by the Dockerfile's line.

No container is started, so these tests need Docker's compose program but no engine.
"""

import json
import os
import re
import shutil
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest

from nmt_worker.settings import Settings
from tests.cluster import free_port, wait_until

ROOT = Path(__file__).parents[2]
DOCKERFILE = (ROOT / "Dockerfile").read_text()
EXAMPLE = (ROOT / ".env.example").read_text()
PASSWORD = "s3cret/with+marks="


def compose_config(folder, settings):
    """Resolve the compose file with a copy of .env.example that has these lines added."""
    program = ["docker-compose"] if shutil.which("docker-compose") else ["docker", "compose"]
    if not shutil.which(program[0]):
        pytest.skip("needs Docker's compose program on PATH")
    (folder / "env").write_text(f"{EXAMPLE}\n{settings}\n")
    command = [*program, "--env-file", folder / "env", "--profile", "command", "config", "--format", "json"]
    return subprocess.run(command, cwd=ROOT, capture_output=True, text=True)


@pytest.fixture(scope="module")
def services(tmp_path_factory):
    result = compose_config(tmp_path_factory.mktemp("compose"), f"NMT_REDIS_PASSWORD={PASSWORD}\nDISCORD_TOKEN=token")
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout)["services"]


def test_the_password_has_no_default(tmp_path):
    result = compose_config(tmp_path, "")
    assert (result.returncode, "choose a password" in result.stderr) == (1, True)


def test_listing_models_brings_in_the_converter(tmp_path, services):
    result = compose_config(tmp_path, "NMT_REDIS_PASSWORD=x\nNMT_MODELS=de-en,en-de")
    models = json.loads(result.stdout)["services"]["models"]
    assert (models["build"]["args"]["EXTRAS"], models["environment"]["NMT_MODELS"]) == ("[hub]", "de-en,en-de")
    assert not services["models"]["build"]["args"]["EXTRAS"]
    assert models["volumes"][0]["source"] == services["worker"]["volumes"][0]["source"]


def test_only_redis_has_a_port_and_only_the_bot_has_the_token(services):
    assert [(name, port["host_ip"]) for name, each in services.items() for port in each.get("ports", [])] == [
        ("redis", "127.0.0.1")
    ]
    assert [name for name, each in services.items() if "DISCORD_TOKEN" in each["environment"]] == ["bot"]
    for name in ("redis", "worker", "bot"):
        assert services[name]["restart"] == "unless-stopped"
    assert re.search(r"^USER [1-9]", DOCKERFILE, re.MULTILINE)


def test_every_setting_is_passed_on_and_documented(services):
    from nmt_bot.settings import Settings as BotSettings

    ours = set(Settings.__struct_encode_fields__)
    passed = {name for each in services.values() for name in each["environment"]}
    passed |= set(re.findall(r"^ENV (\w+)", DOCKERFILE, re.MULTILINE))
    assert ours | set(BotSettings.__struct_encode_fields__) <= passed
    in_compose = set(re.findall(r"\$\{(\w+)", (ROOT / "docker-compose.yml").read_text()))
    assert in_compose == set(re.findall(r"^#?(\w+)=", EXAMPLE, re.MULTILINE))
    assert ours <= set(re.findall(r"NMT_\w+", (ROOT / "docs" / "workers.md").read_text()))


class Host:
    """Stands in for the containers: the image's paths move into a folder, and Redis moves to a loopback port."""

    def __init__(self, folder, services):
        self.folder, self.services, self.port = folder, services, str(free_port())
        for name in ("src", "models", "data", "files"):
            (folder / name).mkdir()

    def moved(self, text):
        text = re.sub(r"(?<![\w/])/(opt/nmt|src|models|data)\b", rf"{self.folder}/\1", text)
        return text.replace("@redis:6379", f"@127.0.0.1:{self.port}")

    def build(self):
        for name in re.findall(r"^!(.+)", (ROOT / ".dockerignore").read_text(), re.MULTILINE):
            (shutil.copytree if (ROOT / name).is_dir() else shutil.copy)(ROOT / name, self.folder / "src" / name)
        install = re.search(r"^RUN python (.+)", DOCKERFILE, re.MULTILINE)[1]
        subprocess.run(
            f"{sys.executable} {self.moved(install)}", shell=True, check=True, env=os.environ | {"EXTRAS": ""}
        )

    def start(self, service, command=None, **options):
        each = self.services[service]
        command = command or (each["entrypoint"] or []) + each["command"]
        if service == "redis":
            port = ["--port", self.port, "--bind", "127.0.0.1"] if command[0] == "redis-server" else ["-p", self.port]
            command = [*command, *port] if command[0] == "redis-server" else [command[0], *port, *command[1:]]
        variables = dict(re.findall(r"^ENV (\w+)=(.+)", DOCKERFILE, re.MULTILINE)) | each["environment"]
        env = {name: self.moved(value).replace("$PATH", os.environ["PATH"]) for name, value in variables.items()}
        return subprocess.Popen(command, env=env, cwd=self.folder / "files", text=True, **options)

    def run(self, service, *command):
        with self.start(service, list(command), stdout=subprocess.PIPE) as process:
            return process.communicate(timeout=120)[0], process.returncode

    def is_healthy(self, service):
        return self.run(service, *self.services[service]["healthcheck"]["test"][1:])[1] == 0


def test_the_services_work_together(tmp_path, services):
    host = Host(tmp_path, services)
    with ExitStack() as stack:
        stack.callback(shutil.rmtree, tmp_path)
        host.build()
        installed = {path.name for path in tmp_path.glob("opt/nmt/lib/*/site-packages/*")}
        assert "nmt_bot" in installed
        assert not installed & {"keras", "tensorflow", "torch"}

        def up(service):
            process = stack.enter_context(host.start(service))
            stack.callback(process.kill)
            wait_until(lambda: process.poll() is not None or host.is_healthy(service), f"{service} is healthy")
            assert process.poll() is None
            return process

        redis = up("redis")
        assert host.run("models")[1] == 0
        assert not host.is_healthy("worker")
        worker = up("worker")
        assert host.is_healthy("bot")

        (tmp_path / "files" / "in.csv").write_text("when,text\n3 May 1979,Tengo un perro.\n")
        assert "1979-05-03" in host.run("nmt", "nmt", "csv", "in.csv", "--column", "when")[0]
        assert "dog" in host.run("nmt", "nmt", "csv", "in.csv", "--translate", "text", "--to", "en")[0]

        # The bot's command would log in to Discord, so only the steps before that are run.
        assert host.run("bot", *services["bot"]["command"], "--version")[1] == 0
        script = (
            "import asyncio, nmt_bot.cli\nasync def main(): await (await nmt_bot.cli.prepare()).close()\n"
            "asyncio.run(main())"
        )
        assert host.run("bot", "python", "-c", script)[1] == 0
        assert (tmp_path / "data" / "settings.sqlite3").exists()

        for process in (worker, redis):
            process.terminate()
            assert process.wait(60) == 0
        assert [path.name for path in (tmp_path / "files").iterdir()] == ["in.csv"], "Redis wrote to disk"
