"""Translation by flag reaction."""

from contextlib import suppress

import discord

from nmt.errors import NmtError
from nmt_bot.conversation import REQUEST_ERRORS, explain
from nmt_bot.languages import language_of_flag
from nmt_bot.limits import NO_PINGS, fit
from nmt_bot.messages import is_unchanged, passages, present
from nmt_bot.services import Services
from nmt_bot.texts import ProblemError, Texts, language_of, texts_for
from nmt_worker.errors import UnavailableError

_NOTICE_S = 30  # how long the notice of an outage stays in the channel


class FlagReactions:
    """Answers a flag with the message in that country's language, once for each message and language."""

    def __init__(self, bot: discord.Client, services: Services) -> None:
        self._bot = bot
        self._services = services

    async def on_raw_reaction_add(self, reaction: discord.RawReactionActionEvent) -> None:
        """Translate if the reaction asks for it. Flags are also just flags, so only an outage gets a notice."""
        target = language_of_flag(reaction.emoji.name)
        channel, member = self._bot.get_channel(reaction.channel_id), reaction.member
        if not (target and member and not member.bot and isinstance(channel, discord.abc.Messageable)):
            return
        # Nobody gets to post through the bot where they could not post themselves.
        if not (_may_post(member, channel) and _may_post(member.guild.me, channel)):
            return
        locale = next((each for each in discord.Locale if language_of(each) == target), discord.Locale.american_english)
        texts = texts_for(locale)
        message = self._bot.get_partial_messageable(channel.id).get_partial_message(reaction.message_id)
        with self._services.running():
            try:
                self._services.count_request(member.id)
                await self._translate_once(message, target, texts)
            except UnavailableError as error:
                with suppress(*REQUEST_ERRORS):
                    await message.reply(explain(error, texts), allowed_mentions=NO_PINGS, delete_after=_NOTICE_S)
            except (ProblemError, NmtError):
                pass
            except Exception as error:
                explain(error, texts)  # for the log

    async def _translate_once(self, message: discord.PartialMessage, target: str, texts: Texts) -> None:
        services = self._services
        if target not in await services.languages.targets() or not await services.store.claim_flag(message.id, target):
            return
        try:
            outcomes = await services.client.translate_async(passages(await message.fetch()), None, target)
            if not is_unchanged(outcomes):
                reply = fit(texts, *present(outcomes, target, texts))
                await message.reply(reply.content, embeds=reply.embeds, files=reply.files, allowed_mentions=NO_PINGS)
        except BaseException:
            await services.store.release_flag(message.id, target)
            raise


def _may_post(member: discord.Member, channel: discord.abc.Messageable) -> bool:
    if isinstance(channel, discord.Thread):
        return channel.permissions_for(member).send_messages_in_threads and not channel.locked
    return isinstance(channel, discord.abc.GuildChannel) and channel.permissions_for(member).send_messages
