"""/csv: the job of `nmt csv`, on an attachment."""

import asyncio
import io
import math
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import PurePath
from typing import Any, Literal

import discord
from discord import app_commands

from nmt.dates.hints import Hints
from nmt.errors import NmtError
from nmt_bot.conversation import REQUEST_ERRORS, Conversation
from nmt_bot.languages import parse_language, require_installed
from nmt_bot.limits import MB, within_upload_limit
from nmt_bot.questions import Question
from nmt_bot.services import Services
from nmt_bot.summary import summarize
from nmt_bot.texts import ProblemError, literal
from nmt_worker.csv_job import ColumnError, CsvReport, CsvRequest, UnsettledError, run_csv
from nmt_worker.errors import JobFailedError, UnavailableError

_PROGRESS_EVERY_S = 2  # well inside Discord's rate limit for edits


class CsvCommand:
    """Fixes a file's dates or translates a column, asking about whatever the file leaves open."""

    def __init__(self, services: Services) -> None:
        self._services = services
        self._busy_users: set[int] = set()

    async def slash(
        self,
        interaction: discord.Interaction,
        file: discord.Attachment,
        column: app_commands.Range[str, 1, 1000] | None = None,
        order: Literal["DMY", "MDY", "YMD"] | None = None,
        to: app_commands.Range[str, 1, 100] | None = None,
    ) -> None:
        """Answer privately. The user's own locale and date order are not used: the file may come from anywhere."""
        services = self._services
        async with services.conversation(interaction) as chat:
            services.count_request(interaction.user.id)
            if file.size > services.settings.bot_max_file_mb * MB:
                raise ProblemError("file_too_large", limit=services.settings.bot_max_file_mb)
            if to and not column:
                raise ProblemError("column_needed")
            target = parse_language(to, chat.texts) if to else None
            await chat.acknowledge(private=True)
            if target:
                require_installed(target, await services.languages.targets(), chat.texts)
            columns, hints = [column] if column else [], Hints(order=order)
            while True:
                try:
                    return await self._fix(chat, file, columns, hints, target)
                except (ColumnError, UnsettledError) as error:
                    unsettled = error.with_traceback(None)  # which would keep the file in memory while the user thinks
                except (UnavailableError, JobFailedError):
                    raise
                except NmtError as error:
                    raise ProblemError("file_refused", reason=literal(chat.texts.relay(str(error)))) from None
                if isinstance(unsettled, ColumnError):
                    columns = await _ask_columns(chat, unsettled, named=columns)
                else:
                    hints = await _ask_hint(chat, unsettled, hints)

    async def _fix(
        self, chat: Conversation, file: discord.Attachment, columns: list[str], hints: Hints, target: str | None
    ) -> None:
        with self._slot(chat.interaction.user.id):
            await chat.show(chat.texts("stage_Reading"))
            try:
                source = io.BytesIO(await file.read())
            except REQUEST_ERRORS:
                raise ProblemError("download_failed") from None
            output, rejects = io.BytesIO(), io.BytesIO()
            request = CsvRequest(source=source, output=output, rejects=rejects, hints=hints, columns=columns)
            if target:
                request = replace(request, columns=(), translate=columns, target_language=target)
            report = await self._run(chat, request)
            name = PurePath(file.filename)
            uploads = {f"{name.stem}.{target or 'fixed'}{name.suffix or '.csv'}": output.getvalue()}
            if report.rejected:
                uploads[f"{name.stem}.rejects.csv"] = rejects.getvalue()
            limit = chat.interaction.filesize_limit
            fitting = await asyncio.to_thread(within_upload_limit, uploads, limit, f"{name.stem}.zip")
            await chat.deliver(*summarize(report, chat.texts), uploads=fitting)

    @contextmanager
    def _slot(self, user: int) -> Iterator[None]:
        if user in self._busy_users:
            raise ProblemError("one_file")
        if len(self._busy_users) >= self._services.settings.bot_max_files:
            raise ProblemError("too_many_files")
        self._busy_users.add(user)
        try:
            yield
        finally:
            self._busy_users.remove(user)

    async def _run(self, chat: Conversation, request: CsvRequest) -> CsvReport:
        """Run the job in a thread, and show its progress. If this is cancelled, the job stops too."""
        loop, abandoned = asyncio.get_running_loop(), threading.Event()
        updates: asyncio.Queue[str | None] = asyncio.Queue()  # None says that the job has ended
        due = -math.inf

        def progress(stage: str, share: float) -> None:
            nonlocal due
            if abandoned.is_set():
                raise NmtError("The job was cancelled.")
            if time.monotonic() >= due:
                due = time.monotonic() + _PROGRESS_EVERY_S
                loop.call_soon_threadsafe(updates.put_nowait, f"{chat.texts(f'stage_{stage}')} {share:.0%}")

        job = asyncio.create_task(asyncio.to_thread(run_csv, request, self._services.client, progress))
        job.add_done_callback(lambda _: updates.put_nowait(None))
        try:
            while (update := await updates.get()) is not None:
                if updates.empty():  # or else it is already out of date
                    with suppress(*REQUEST_ERRORS):
                        await chat.show(update)
            return job.result()
        finally:
            abandoned.set()
            job.cancel()


async def _ask_columns(chat: Conversation, error: ColumnError, named: list[str]) -> list[str]:
    headers = {header: header for header in error.headers if header.strip()}
    if not headers:
        raise error
    problem = chat.texts("no_such_column", name=literal(", ".join(named))) if named else chat.texts("no_date_column")
    return await chat.ask(problem, Question(chat.interaction).with_menu(headers, several=True))


async def _ask_hint(chat: Conversation, error: UnsettledError, hints: Hints) -> Hints:
    texts, hint = chat.texts, error.question.hint
    labels = {
        "order": lambda choice: texts.catalogue["commands"]["choices"][choice],
        "years_from": lambda choice: f"{choice}–{int(choice) + 99}",
        "locale": texts.language_name,
    }
    question = Question(chat.interaction).with_buttons({each: labels[hint](each) for each in error.question.choices})
    [choice] = await chat.ask(texts(f"which_{hint}", column=literal(error.column)), question)
    answer: dict[str, Any] = {hint: int(choice) if hint == "years_from" else choice}
    return replace(hints, **answer)
