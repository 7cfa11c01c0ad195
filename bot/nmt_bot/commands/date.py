"""/date: the ISO value, the date in words, and Discord timestamps."""

import asyncio
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from functools import partial

import discord
from discord import app_commands

from nmt.dates.hints import Hints
from nmt_bot.conversation import Conversation
from nmt_bot.definitions import name_as_shown
from nmt_bot.limits import MAX_OPTION
from nmt_bot.moments import Moment
from nmt_bot.questions import Question
from nmt_bot.services import Services
from nmt_bot.texts import ProblemError, Texts
from nmt_bot.zones import COMMON, with_time, zone_named

# No two clocks are further apart, and these two are never on the same day.
_FURTHEST_ZONES = (timezone(timedelta(hours=-12)), timezone(timedelta(hours=14)))


class DateCommand:
    """Reads one date, asking about whatever the text leaves open."""

    def __init__(self, services: Services) -> None:
        self._services = services

    async def slash(
        self,
        interaction: discord.Interaction,
        text: app_commands.Range[str, 1, MAX_OPTION],
        timezone: app_commands.Range[str, 1, 100] | None = None,
        private: bool = False,
    ) -> None:
        """Answer with the date. The first zone that a user gives is remembered; a later one is for that date only."""
        services = self._services
        async with services.conversation(interaction) as chat:
            services.count_request(interaction.user.id)
            given = services.zones.parse(timezone) if timezone else None
            await chat.acknowledge(private=private)
            saved = await services.preferences(interaction)
            read = partial(self._read, chat, text, saved.date_order, interaction.created_at)
            name = given or saved.timezone
            if name is None and _depends_on_zone(*await asyncio.gather(*map(read, _FURTHEST_ZONES))):
                name = await self._ask_zone(chat)
            zone = zone_named(name) if name else UTC
            if name and not saved.timezone:
                await services.store.save(interaction.user.id, "timezone", name)
            moment = await _choose(chat, await read(zone), "which_date")
            if instants := moment.placed(zone):
                await chat.show(_describe(await _choose(chat, instants, "repeated_time"), zone, chat.texts))
            else:
                await chat.show(chat.texts("skipped_time", time=moment.in_words(chat.texts.locale)))
            if name and not saved.timezone:
                settings = name_as_shown("settings", services.names["settings"], chat.texts)
                await chat.whisper(chat.texts("zone_saved", zone=name, settings=settings))

    async def _read(
        self, chat: Conversation, text: str, order: str | None, now: datetime, zone: tzinfo
    ) -> list[Moment]:
        """Return the text's readings. A saved order is a habit, so it gives way to a date that only fits another."""
        locale = chat.interaction.locale
        # Many people never change Discord's default locale, so it says nothing about the order of their dates.
        stated = None if locale is discord.Locale.american_english else locale.value
        hints = Hints(stated, order, today=now.replace(microsecond=0).astimezone(zone))
        result = await self._services.client.date_async(text, hints)
        if readings := [result.iso] if result.iso else result.alternatives:
            return [Moment(iso) for iso in readings]
        if order:
            return await self._read(chat, text, None, now, zone)
        raise ProblemError("not_a_date", reason=chat.texts.relay(result.reason or ""))

    async def _ask_zone(self, chat: Conversation) -> str:
        question = Question(chat.interaction)
        question.with_menu({name: with_time(name, chat.interaction.created_at) for name in COMMON})
        question.with_form(chat.texts("other_zone"), chat.texts("zone_prompt"), self._services.zones.parse)
        [name] = await chat.ask(chat.texts("which_zone"), question)
        return name


def _depends_on_zone(west: list[Moment], east: list[Moment]) -> bool:
    """Compare a text's readings at the two ends of the world. "In 2 hours" is the same instant in both."""

    def values(moments: list[Moment]) -> list[datetime]:
        return [moment.value for moment in moments]

    return any(moment.needs_zone for moment in west) or values(west) != values(east)


async def _choose(chat: Conversation, moments: list[Moment], question: str) -> Moment:
    if len(moments) == 1:
        return moments[0]
    choices = {moment.iso: moment.in_words(chat.texts.locale, "long") for moment in moments}
    [iso] = await chat.ask(chat.texts(question), Question(chat.interaction).with_buttons(choices))
    return Moment(iso)


def _describe(moment: Moment, zone: tzinfo, texts: Texts) -> str:
    lines = [f"**{moment.in_words(texts.locale)}**", f"`{moment.iso}`"]
    if stamps := moment.timestamps(zone):
        lines.append(texts("stamps" if moment.has_time else "stamps_at_noon"))
    return "\n".join(lines + [f"`{stamp}` {stamp}" for stamp in stamps])
