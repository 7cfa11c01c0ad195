"""The text in a Discord message, and how its translation is presented."""

from collections.abc import Iterable, Iterator, Sequence

import discord

from nmt.errors import NmtError
from nmt.translation.results import Refusal, Translation
from nmt_bot.languages import listed
from nmt_bot.texts import Texts


def passages(message: discord.Message) -> list[str]:
    """Return the texts of a message and of those that it forwards. Each may be in a language of its own."""
    found: list[Sequence[str | None]] = []
    parts: list[discord.Message | discord.MessageSnapshot] = [message, *message.message_snapshots]
    for part in parts:
        found += [[part.content], *map(_embed_lines, part.embeds), list(_displayed(part.components))]
    if message.poll:
        found.append([message.poll.question, *(f"- {answer.text}" for answer in message.poll.answers)])
    return [passage for lines in found if (passage := "\n".join(filter(None, lines))).strip()]


def _embed_lines(embed: discord.Embed) -> list[str | None]:
    fields = [text for field in embed.fields for text in (field.name, field.value)]
    return [embed.title, embed.description, *fields, embed.footer.text]


def _displayed(components: Iterable[object]) -> Iterator[str]:
    for component in components:
        if isinstance(component, discord.TextDisplay):
            yield component.content
        children = list(_displayed(getattr(component, "children", ())))
        yield from (f"||{text}||" for text in children) if getattr(component, "spoiler", False) else children


def is_unchanged(outcomes: Sequence[Translation | Refusal]) -> bool:
    """Return whether nothing needed translating."""
    return all(isinstance(outcome, Translation) and not outcome.model for outcome in outcomes)


def present(outcomes: Sequence[Translation | Refusal], target: str, texts: Texts) -> tuple[str, str]:
    """Return a heading that names the languages, and the translation. A passage that was refused shows why."""
    language = texts.language_name(target)
    translations = [outcome for outcome in outcomes if isinstance(outcome, Translation)]
    refusals = [outcome for outcome in outcomes if isinstance(outcome, Refusal)]
    if sources := {translation.source for translation in translations if translation.model}:
        heading = f"{listed(sources, texts)} → {language}"
    elif refusals:
        raise NmtError(refusals[0].reason)
    elif any(translation.source == target for translation in translations):
        heading = texts("already", language=language)
    else:
        heading = texts("no_words")
    if any(translation.unsure for translation in translations):
        heading += f" · {texts('unsure')}"
    paragraphs = [each.text if isinstance(each, Translation) else f"-# {texts.relay(each.reason)}" for each in outcomes]
    return f"-# {heading}", "\n\n".join(paragraphs)
