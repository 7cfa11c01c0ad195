"""One command's exchange with its user, in one message that is edited as the command goes on."""

import logging
import traceback
from collections.abc import Mapping
from contextlib import suppress

import aiohttp
import discord

from nmt.errors import NmtError
from nmt_bot.limits import NO_PINGS, fit
from nmt_bot.questions import Question
from nmt_bot.texts import ProblemError, Texts, texts_for
from nmt_worker.errors import JobFailedError, JobTimeoutError, NoWorkerError, RedisDownError

log = logging.getLogger("nmt_bot")

REQUEST_ERRORS = (discord.HTTPException, aiohttp.ClientError, OSError)  # how a request to Discord can fail
_EXPIRED = {10015, 10062, 50027}  # unknown webhook, unknown interaction, invalid webhook token
_DISCORD_REFUSALS = {40005: "result_too_large", 200000: "blocked"}
# These errors' own messages are for the admin, and may name hosts.
_OUTAGES: dict[type[Exception], str] = {
    RedisDownError: "redis_down",
    NoWorkerError: "no_worker",
    JobTimeoutError: "timeout",
    JobFailedError: "failed",
}


class Conversation:
    """Acknowledges an interaction, asks its user questions, and shows the answer."""

    def __init__(self, interaction: discord.Interaction) -> None:
        self.interaction = interaction  # the latest: each click brings a fresh token for the same message
        self.texts = texts_for(interaction.locale)

    async def acknowledge(self, *, private: bool) -> None:
        """Tell Discord that an answer is coming. Until then, a failure is shown to the user alone."""
        await self.interaction.response.defer(ephemeral=private, thinking=True)

    async def show(
        self,
        heading: str,
        body: str = "",
        *,
        uploads: Mapping[str, bytes] | None = None,
        view: discord.ui.View | None = None,
    ) -> None:
        """Replace whatever the message holds."""
        reply = fit(self.texts, heading, body, uploads)
        if self.interaction.response.is_done():
            await self.interaction.edit_original_response(
                content=reply.content,
                embeds=reply.embeds,
                attachments=reply.files,
                view=view,
                allowed_mentions=NO_PINGS,
            )
        else:
            await self.interaction.response.send_message(
                reply.content, embeds=reply.embeds, files=reply.files, ephemeral=True, allowed_mentions=NO_PINGS
            )

    async def whisper(self, text: str) -> None:
        """Add a note for the user alone, after the answer has been shown."""
        with suppress(*REQUEST_ERRORS):  # a lost note is no reason to replace the answer
            await self.interaction.followup.send(text, ephemeral=True, allowed_mentions=NO_PINGS)

    async def deliver(self, heading: str, body: str = "", *, uploads: Mapping[str, bytes] | None = None) -> None:
        """Show the outcome of a long job, in a direct message if the job has outlived the interaction's token."""
        try:
            await self.show(heading, body, uploads=uploads)
        except discord.HTTPException as error:
            if error.code not in _EXPIRED:
                raise
            reply = fit(self.texts, f"{self.texts('late')}\n{heading}", body, uploads)
            await self.interaction.user.send(
                reply.content, embeds=reply.embeds, files=reply.files, allowed_mentions=NO_PINGS
            )

    async def ask(self, text: str, question: Question) -> list[str]:
        """Show a question, and wait for what the user chooses."""
        try:
            await self.show(text, view=question)
            await question.wait()
        finally:
            question.stop()
        if question.answered_by is None:
            raise ProblemError("unanswered")
        self.interaction = question.answered_by
        return question.answer

    async def fail(self, error: Exception) -> None:
        """Say what went wrong, if there is still a way to."""
        if isinstance(error, discord.HTTPException) and error.code in _EXPIRED:
            log.warning("An interaction expired before it could be answered.")
            return
        with suppress(*REQUEST_ERRORS):
            await self.deliver(explain(error, self.texts))


def explain(error: Exception, texts: Texts) -> str:
    """Return a sentence for the user, and log what the admin needs to know."""
    if isinstance(error, ProblemError):
        return texts(error.key, **error.values)
    if key := _OUTAGES.get(type(error)):
        log.warning("%s", error)
        return texts(key)
    if isinstance(error, NmtError):
        return texts.relay(str(error))
    if isinstance(error, discord.HTTPException):
        log.warning("Discord refused a request: status %d, code %d.", error.status, error.code)
        return texts(_DISCORD_REFUSALS.get(error.code, "failed"))
    # The exception's message is left out, since it may quote the user's text.
    log.error("Unexpected %s:\n%s", type(error).__name__, "".join(traceback.format_tb(error.__traceback__)))
    return texts("failed")
