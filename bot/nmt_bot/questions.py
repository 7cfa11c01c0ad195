"""Buttons, menus and a form with which one user answers one question."""

from collections.abc import Callable, Mapping
from functools import partial
from itertools import islice
from typing import Self

import discord
from discord import ui

from nmt_bot.limits import MAX_CHOICES, NO_PINGS, label
from nmt_bot.texts import ProblemError, texts_for

_PATIENCE_S = 10 * 60  # less than a token's 15 minutes, so that the controls can still be taken away


class Question(ui.View):
    """The controls under a question. Choices are given as labels by value."""

    def __init__(self, asked: discord.Interaction) -> None:
        super().__init__(timeout=_PATIENCE_S)
        self._user = asked.user.id
        self.answer: list[str] = []
        self.answered_by: discord.Interaction | None = None

    def with_buttons(self, choices: Mapping[str, str]) -> Self:
        """Add a button for each choice."""
        for value, text in islice(choices.items(), MAX_CHOICES):
            button: ui.Button[Self] = ui.Button(label=label(text), style=discord.ButtonStyle.primary)
            button.callback = partial(self.accept, answer=[value])  # type: ignore[method-assign]
            self.add_item(button)
        return self

    def with_menu(self, choices: Mapping[str, str], *, several: bool = False) -> Self:
        """Add a menu of the choices."""
        values = list(choices)[:MAX_CHOICES]
        # Positions stand for the values, which may be longer than Discord allows.
        options = [discord.SelectOption(label=label(choices[value]), value=str(n)) for n, value in enumerate(values)]
        menu: ui.Select[Self] = ui.Select(options=options, max_values=len(values) if several else 1)

        async def chosen(interaction: discord.Interaction) -> None:
            await self.accept(interaction, [values[int(position)] for position in menu.values])

        menu.callback = chosen  # type: ignore[method-assign]
        return self.add_item(menu)

    def with_form(self, title: str, prompt: str, parse: Callable[[str], str]) -> Self:
        """Add a button that opens a form for a typed answer, which `parse` may refuse with a ProblemError."""
        button: ui.Button[Self] = ui.Button(label=title)

        async def clicked(interaction: discord.Interaction) -> None:
            await interaction.response.send_modal(_Form(self, title, prompt, parse))

        button.callback = clicked  # type: ignore[method-assign]
        return self.add_item(button)

    async def interaction_check(self, interaction: discord.Interaction, /) -> bool:
        """Turn away everyone but the user who was asked."""
        if interaction.user.id != self._user:
            await _turn_away(interaction, ProblemError("not_yours"))
        return interaction.user.id == self._user

    async def accept(self, interaction: discord.Interaction, answer: list[str]) -> None:
        """Acknowledge an answer, and wake whoever waits for it."""
        await interaction.response.defer()
        if not self.is_finished():
            self.answer, self.answered_by = answer, interaction
            self.stop()


class _Form(ui.Modal):
    def __init__(self, question: Question, title: str, prompt: str, parse: Callable[[str], str]) -> None:
        super().__init__(title=title, timeout=_PATIENCE_S)
        self._question = question
        self._parse = parse
        self._field: ui.TextInput[Self] = ui.TextInput(custom_id="answer", max_length=100)
        self.add_item(ui.Label(text=prompt, component=self._field))

    async def on_submit(self, interaction: discord.Interaction, /) -> None:
        try:
            answer = self._parse(self._field.value)
        except ProblemError as problem:
            await _turn_away(interaction, problem)
        else:
            await self._question.accept(interaction, [answer])


async def _turn_away(interaction: discord.Interaction, problem: ProblemError) -> None:
    sentence = texts_for(interaction.locale)(problem.key, **problem.values)
    await interaction.response.send_message(sentence, ephemeral=True, allowed_mentions=NO_PINGS)
