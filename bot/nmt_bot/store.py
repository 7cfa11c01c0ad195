"""What the bot remembers, in one SQLite file. It never holds anyone's text."""

import asyncio
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from nmt.errors import NmtError

# Step N takes a file from schema version N to N + 1. Add steps; never change one that was released.
_MIGRATIONS = (
    """
    CREATE TABLE users (id INTEGER PRIMARY KEY, language TEXT, timezone TEXT, date_order TEXT);
    CREATE TABLE servers (id INTEGER PRIMARY KEY, language TEXT NOT NULL);
    CREATE TABLE flagged (message INTEGER, language TEXT, PRIMARY KEY (message, language)) WITHOUT ROWID;
    CREATE TABLE synced (application INTEGER PRIMARY KEY, digest TEXT NOT NULL);
    """,
)
SCHEMA_VERSION = len(_MIGRATIONS)
Choice = Literal["language", "timezone", "date_order"]


@dataclass(frozen=True)
class Preferences:
    """A user's saved choices, and the default of the server that they are in."""

    language: str | None
    timezone: str | None
    date_order: str | None
    server_language: str | None


class Store:
    """The file is touched by one thread of its own, so it neither blocks the event loop nor waits behind a job."""

    def __init__(self, path: Path) -> None:
        """Open or create the file. This blocks."""
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.touch(mode=0o600)
            self._connection = sqlite3.connect(path, isolation_level=None, check_same_thread=False)
            try:
                self._connection.execute("PRAGMA secure_delete = ON")  # erased settings leave no trace in the file
                self._migrate(path)
            except BaseException:
                self._connection.close()
                raise
        except (OSError, sqlite3.Error) as error:
            raise NmtError(f"Cannot keep settings in {path} ({error}). Set NMT_BOT_DATABASE to another file.") from None
        self._thread = ThreadPoolExecutor(1, "nmt-bot-store")

    def _migrate(self, path: Path) -> None:
        [version] = self._connection.execute("PRAGMA user_version").fetchone()
        if version > SCHEMA_VERSION:
            raise NmtError(f"{path} was written by a newer release. Upgrade nmt-bot.")
        if version == 0 and self._connection.execute("SELECT 1 FROM sqlite_master").fetchone():
            raise sqlite3.DatabaseError("it belongs to another program")
        for number, step in enumerate(_MIGRATIONS[version:], version + 1):
            self._connection.executescript(f"BEGIN; {step} PRAGMA user_version = {number}; COMMIT;")

    async def _query(self, sql: str, *values: object) -> list[Any]:
        return await asyncio.get_running_loop().run_in_executor(
            self._thread, lambda: self._connection.execute(sql, values).fetchall()
        )

    async def close(self) -> None:
        """Finish the pending writes and close the file."""
        await asyncio.get_running_loop().run_in_executor(self._thread, self._connection.close)
        self._thread.shutdown(wait=False)

    async def preferences(self, user: int, server: int | None) -> Preferences:
        """Return what applies to this user in this server."""
        [row] = await self._query(
            "SELECT users.language, timezone, date_order, servers.language"
            " FROM (SELECT 1) LEFT JOIN users ON users.id = ? LEFT JOIN servers ON servers.id = ?",
            user,
            server,
        )
        return Preferences(*row)

    async def save(self, user: int, choice: Choice, value: str | None) -> None:
        """Save one of a user's choices, or clear it with None."""
        sql = f"INSERT INTO users (id, {choice}) VALUES (?, ?) ON CONFLICT (id) DO UPDATE SET {choice} = ?"
        await self._query(sql, user, value, value)

    async def erase(self, user: int) -> None:
        """Forget a user."""
        await self._query("DELETE FROM users WHERE id = ?", user)

    async def save_server_language(self, server: int, language: str | None) -> None:
        """Save a server's default language, or clear it with None."""
        if language is None:
            await self._query("DELETE FROM servers WHERE id = ?", server)
        else:
            await self._query("REPLACE INTO servers VALUES (?, ?)", server, language)

    async def claim_flag(self, message: int, language: str) -> bool:
        """Mark a message as translated into a language, and return whether this is the first time."""
        return bool(await self._query("INSERT OR IGNORE INTO flagged VALUES (?, ?) RETURNING 1", message, language))

    async def release_flag(self, message: int, language: str) -> None:
        """Let a translation that failed be tried again."""
        await self._query("DELETE FROM flagged WHERE message = ? AND language = ?", message, language)

    async def is_synced(self, application: int, digest: str) -> bool:
        """Return whether the commands with this digest are the last ones sent to Discord."""
        return bool(await self._query("SELECT 1 FROM synced WHERE application = ? AND digest = ?", application, digest))

    async def mark_synced(self, application: int, digest: str) -> None:
        """Record the digest of the commands just sent to Discord."""
        await self._query("REPLACE INTO synced VALUES (?, ?)", application, digest)
