"""Discord's limits, and how a reply is made to fit them without losing any of it."""

import io
import zipfile
from collections.abc import Mapping
from dataclasses import dataclass

import discord

from nmt_bot.texts import ProblemError, Texts

# Passed on every send and edit: without it, Discord goes by the host's setting or by its own default.
NO_PINGS = discord.AllowedMentions.none()
MAX_CHOICES = 25  # in autocomplete, in a select menu, and of buttons
MAX_LABEL = 80
MAX_OPTION = 6000
MB = 1024 * 1024
_MAX_CONTENT = 2000
_MAX_EMBED = 4096
_MAX_REQUEST = 25 * MB - 64 * 1024  # all files together, less room for the rest of the request


@dataclass(frozen=True)
class Fitted:
    """The parts of one message."""

    content: str | None
    embeds: list[discord.Embed]
    files: list[discord.File]


def length(text: str) -> int:
    """Count UTF-16 units, which is the strictest reading of Discord's "characters"."""
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


def label(text: str) -> str:
    """Shorten a name for a button or a menu."""
    text = " ".join(text.split())
    if length(text) <= MAX_LABEL:
        return text
    return text.encode("utf-16-le")[: 2 * (MAX_LABEL - 1)].decode("utf-16-le", "ignore") + "…"


def fit(texts: Texts, heading: str, body: str = "", uploads: Mapping[str, bytes] | None = None) -> Fitted:
    """Put the body under its heading if there is room, or else in an embed, or else in a file."""
    files = [discord.File(io.BytesIO(data), name) for name, data in (uploads or {}).items()]
    whole = "\n".join(filter(None, (heading, body)))
    if length(whole) <= _MAX_CONTENT:
        return Fitted(whole, [], files)
    if length(heading) > _MAX_CONTENT // 2:
        heading, body = "", whole
    if length(body) <= _MAX_EMBED:
        return Fitted(heading or None, [discord.Embed(description=body)], files)
    # Discord previews a text file without formatting, which would give its spoilers away.
    files.append(discord.File(io.BytesIO(body.encode()), "reply.txt", spoiler="||" in body))
    return Fitted(f"{heading}\n{texts('attached')}".strip(), [], files)


def within_upload_limit(uploads: Mapping[str, bytes], limit: int, zip_name: str) -> Mapping[str, bytes]:
    """Return the files, as one zip file if they are too large as they are. This blocks."""
    limit = min(limit, _MAX_REQUEST)
    if sum(map(len, uploads.values())) <= limit:
        return uploads
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in uploads.items():
            archive.writestr(name, data)
    if packed.tell() > limit:
        raise ProblemError("result_too_large")
    return {zip_name: packed.getvalue()}
