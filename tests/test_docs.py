"""The docs' commands, examples, settings and links are true."""

import doctest
import re
import shlex
from pathlib import Path

import click
import pytest
from click.testing import CliRunner

from nmt_worker.cli import main

ROOT = Path(__file__).parent.parent
PAGES = {path: path.read_text(encoding="utf-8") for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]}
ALL_TEXT = "\n".join(PAGES.values())
# Commands that need no download, training, server or file of the reader's own, each with the output shown under it.
SHOWN = [
    (command, output)
    for block in re.findall(r"```console\n(.*?)```", ALL_TEXT, re.DOTALL)
    for command, output in re.findall(
        r'^\$ nmt ((?:date|translate) ".*|csv examples/.*)\n((?:[^$].*\n)+)', block, re.MULTILINE
    )
    if "runs/" not in command
]


def subcommands(group, path=()):
    for name in group.list_commands(click.Context(group)):
        command = group.get_command(click.Context(group), name)
        yield from (
            subcommands(command, (*path, name)) if isinstance(command, click.Group) else [((*path, name), command)]
        )


COMMANDS = dict(subcommands(main))


@pytest.mark.parametrize(("command", "output"), SHOWN, ids=[command for command, _ in SHOWN])
def test_shown_output_is_real(command, output, monkeypatch):
    monkeypatch.chdir(ROOT)
    printed = CliRunner().invoke(main, shlex.split(command)).output
    if command.startswith("translate"):  # int8 arithmetic differs between CPUs, and can tip an optional article
        printed, output = printed.replace(" the ", " "), output.replace(" the ", " ")
    assert printed == output


def test_python_examples_are_real():
    assert doctest.testfile(str(ROOT / "docs" / "dates.md"), module_relative=False, encoding="utf-8") == (0, 4)


@pytest.mark.parametrize("path", COMMANDS, ids=" ".join)
def test_each_command_and_its_options_are_documented(path):
    assert f"nmt {' '.join(path)}" in ALL_TEXT
    if path[0] != "train":  # whose page leaves the network's sizes to --help
        options = [parameter.opts for parameter in COMMANDS[path].params if isinstance(parameter, click.Option)]
        assert [names for names in options if not any(name in ALL_TEXT for name in names)] == []


def test_documented_command_lines_use_real_options():
    lines = re.findall(
        r"(?:^|\$ |\| |`)nmt ((?:date|translate|csv|models|worker|status|train|evaluate)\b[^`#\n]*)",
        ALL_TEXT,
        re.MULTILINE,
    )
    assert len(lines) > 30
    for line in lines:
        commands = [command for path, command in COMMANDS.items() if line.startswith(" ".join(path))]
        known = {name for command in commands for parameter in command.params for name in parameter.opts}
        assert set(re.findall(r"(?<= )--[a-z-]+", line)) <= known | {"--help"}, line


def test_documented_settings_exist():
    sources = [*ROOT.glob("nmt/**/*.py"), *ROOT.glob("worker/**/*.py"), *ROOT.glob("bot/**/*.py")]
    code = "\n".join(path.read_text(encoding="utf-8") for path in [*sources, ROOT / "docker-compose.yml"])
    for name in set(re.findall(r"\bNMT_[A-Z_]+", ALL_TEXT)):
        assert name in code or f"    {name.removeprefix('NMT_').lower()}:" in code, name


def test_links_lead_somewhere():
    for page, text in PAGES.items():
        for target in re.findall(r"\]\((?!https?:|#|url\))([^)#]+)", text):
            assert (page.parent / target).exists(), f"{page.name} links to {target}"
