"""The Discord extension: `await bot.load_extension("nmt_bot")`."""

from discord.ext.commands import Bot

from nmt_bot.extension import Extension
from nmt_bot.services import Services
from nmt_bot.settings import Settings


async def setup(bot: Bot) -> None:
    """Add the commands to the host's tree. Syncing them is left to the host."""
    await bot.add_cog(Extension(bot, await Services.open(Settings.from_environment())))
