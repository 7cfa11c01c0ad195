import io
import zipfile
from datetime import UTC, datetime

import pytest

from nmt_bot.commands import csv
from tests.bot.simulated import Gate, controls, files_of, pick

MESSY = ("people.csv", b"id,born\n007,3 May 1979\n008,21st of August 2016\n009,31 February 2020\n010,N/A\n")
FIXED = b"id,born\n007,1979-05-03\n008,2016-08-21\n009,31 February 2020\n010,N/A\n"


@pytest.fixture
def gate(monkeypatch):
    """Hold each job until the test opens the gate."""
    monkeypatch.setattr(csv, "run_csv", gate := Gate(csv.run_csv))
    yield gate
    gate.opened.set()


async def test_fixed_file_summary_and_rejects(world):
    reply = (await world.slash("csv", file=MESSY)).response
    assert reply.ephemeral
    assert "**born**: 2 converted, 1 missing, 1 rejected" in reply.content
    files = await files_of(reply)
    assert files["people.fixed.csv"] == FIXED
    assert b"31 February 2020" in files["people.rejects.csv"]


async def test_progress(world, monkeypatch):
    def run_csv(request, client, progress):
        progress("Translating", 0.5)
        return gate(request, client, progress)

    gate = Gate(csv.run_csv)
    monkeypatch.setattr(csv, "run_csv", run_csv)
    result = await world.start("csv", file=MESSY)
    await gate.reached()
    shown = result.response.content
    gate.opened.set()
    await world.env.settle()
    assert shown == "Translating… 50%"
    assert result.response.content.startswith("Done.")


async def test_unsettled_order_is_asked_whatever_the_user_prefers(world):
    world.locale = "en-GB"
    await world.slash("settings", order="DMY")
    reply = (await world.slash("csv", file=("a.csv", b"due\n03/04/2020\n05/06/2020\n"))).response
    assert "The dates in **due** can be read in more than one order" in reply.content
    assert not reply.attachments
    await world.alice.click(reply, label="Month first (MDY)")
    assert await files_of(reply) == {"a.fixed.csv": b"due\n2020-03-04\n2020-05-06\n"}
    assert not reply.components


async def test_order_option(world):
    reply = (await world.slash("csv", file=("a.csv", b"due\n03/04/2020\n"), column="due", order="DMY")).response
    assert await files_of(reply) == {"a.fixed.csv": b"due\n2020-04-03\n"}


async def test_century_is_asked(world):
    year = (datetime.now(UTC).year + 10) % 100
    reply = (await world.slash("csv", file=("a.csv", f"born\n3 May {year}\n".encode()), column="born")).response
    assert "could be past or future" in reply.content
    earliest = min(controls(reply))
    await world.alice.click(reply, label=earliest)
    assert (await files_of(reply))["a.fixed.csv"] == f"born\n19{year}-05-03\n".encode()


async def test_wrong_column_offers_the_headers(world):
    reply = (await world.slash("csv", file=MESSY, column="*birth*")).response
    assert reply.content == r"The file has no column called “\*birth\*”. Which do you mean?"
    assert controls(reply) == ["id", "born"]
    await pick(world.alice, reply, "born")
    assert (await files_of(reply))["people.fixed.csv"] == FIXED


async def test_many_long_headers_fit_the_menu(world):
    header = ",".join(f"{'🎉' * 100}{n}" for n in range(30))
    reply = (await world.slash("csv", file=("a.csv", f"{header}\n{'x,' * 29}x\n".encode()))).response
    assert "I found no column of dates" in reply.content
    assert len(controls(reply)) == 25


async def test_translated_column(world):
    file = ("a.csv", b"id,note\n1,Tengo un perro.\n")
    reply = (await world.slash("csv", file=file, column="note", to="English")).response
    assert "**note → note_en**: 1 translated" in reply.content
    assert "- 1 from Spanish" in reply.content
    assert await files_of(reply) == {"a.en.csv": b"id,note,note_en\n1,Tengo un perro.,I have a dog.\n"}
    assert "Say which column" in await world.say("csv", file=file, to="English")


async def test_summary_in_spanish(world):
    world.locale = "es-ES"
    file = ("a.csv", b"\xef\xbb\xbfdia;n\n25/12/2020;1\n03/04/2020;2;3\n31/02/2020;3\n")
    assert (await world.say("csv", file=file, column="dia")).splitlines() == [
        "Listo. Filas: 3; codificación: utf-8 con BOM; separador: `;`",
        "**dia**: celdas convertidas: 2, vacías: 0, rechazadas: 1",
        "- 2 como D/M/YYYY",
        "- 99/99/9999 empieza por el día: una parte mayor que 12, o un día de la semana, descarta los otros órdenes",
        "- 1 con rechazo: Ese mes no tiene ese día.",
        "1 fila tenía más celdas que la cabecera. Se conservaron.",
        "Las celdas rechazadas quedaron como estaban. El archivo de rechazos da la fila y el motivo de cada una.",
    ]
    assert "es un documento PDF" in await world.say("csv", file=("a.pdf", b"%PDF-1.7"))


async def test_not_a_csv_file(world):
    workbook = io.BytesIO()
    with zipfile.ZipFile(workbook, "w") as archive:
        archive.writestr("xl/workbook.xml", "<workbook/>")
    reply = (await world.slash("csv", file=("a.xlsx", workbook.getvalue()))).response
    assert reply.content.startswith("I could not process that file.")
    assert "workbook" in reply.content
    assert not reply.attachments


async def test_oversized_file_is_refused_unread(world):
    result = await world.slash("csv", file=("a.csv", bytes(9 * 1024 * 1024)))
    assert "too large: the limit is 8 MB" in result.response.content
    assert not world.edits()


async def test_result_past_the_upload_limit_is_zipped_or_refused(world):
    file = ("a.csv", b"born\n" + b"3 May 1979\n" * 1000)
    world.upload_limit = 1000
    packed = (await files_of((await world.slash("csv", file=file)).response))["a.zip"]
    assert zipfile.ZipFile(io.BytesIO(packed)).read("a.fixed.csv") == b"born\n" + b"1979-05-03\n" * 1000
    world.upload_limit = 100
    assert "too large for Discord, even zipped" in await world.say("csv", file=file)


async def test_attachment_that_is_gone(world, monkeypatch):
    monkeypatch.setattr(world.env.backend.cdn, "get", lambda url: None)
    assert "could not download that file" in await world.say("csv", file=MESSY)


async def test_cap_on_simultaneous_files(world, gate):
    users = [world.alice, world.alice, world.bob, world.join("carol")]
    results = [await world.start("csv", user, file=MESSY) for user in users]
    await gate.reached()
    gate.opened.set()
    await world.env.settle()
    first, again, second, third = (result.response.content for result in results)
    assert first.startswith("Done.")
    assert second.startswith("Done.")
    assert "still working on your last file" in again
    assert "busy with other files" in third
    assert (await world.say("csv", users[-1], file=MESSY)).startswith("Done.")


async def test_job_that_outlives_its_token_arrives_as_a_direct_message(world, gate):
    await world.start("csv", file=MESSY)
    await gate.reached()
    world.skip(16 * 60)
    gate.opened.set()
    await world.env.settle()
    message = world.alice.user.dm_channel.last_message
    assert "took longer than Discord lets a command wait" in message.content
    assert (await files_of(message))["people.fixed.csv"] == FIXED


async def test_unloading_stops_the_job_and_says_so(world, gate):
    result = await world.start("csv", file=MESSY)
    await gate.reached()
    await world.bot.remove_cog("nmt-bot")
    gate.opened.set()
    await world.env.settle()
    assert "stopped before it could finish" in result.response.content
    assert len(world.env.errors) == 1  # the job's thread was broken off
