from datetime import UTC, datetime

import babel.dates
import discord
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nmt import normalize_date
from nmt_bot.moments import Moment
from nmt_bot.texts import ProblemError
from nmt_bot.zones import COMMON, Zones, zone_named
from tests.bot.simulated import controls, pick

# The simulated clock starts at 2026-01-01T00:00Z.


@pytest.fixture(scope="module")
def zones():
    return Zones()


def seconds(iso):
    return int(datetime.fromisoformat(iso).timestamp())


async def test_a_day_needs_no_zone(world):
    reply = (await world.slash("date", text="21st of August 2016")).response
    noon = seconds("2016-08-21T12:00Z")
    assert reply.content.splitlines()[:2] == ["**Sunday, August 21, 2016**", "`2016-08-21`"]
    assert f"`<t:{noon}:D>` <t:{noon}:D>" in reply.content
    assert not reply.ephemeral
    assert not reply.components


async def test_private(world):
    assert (await world.slash("date", text="3 May 1979", private=True)).response.ephemeral


async def test_a_month_gets_no_invented_day(world):
    assert await world.say("date", text="October 2019") == "**October 2019**\n`2019-10`"


@pytest.mark.parametrize(
    ("text", "instant"), [("2018-08-10 19:00 +02:00", "2018-08-10T17:00Z"), ("in 2 hours", "2026-01-01T02:00Z")]
)
async def test_an_instant_needs_no_zone(world, text, instant):
    assert f"`<t:{seconds(instant)}:F>`" in await world.say("date", text=text)


async def test_zone_is_asked_once_and_remembered(world):
    reply = (await world.slash("date", text="tomorrow 8pm")).response
    assert "Which one are you in?" in reply.content
    [note] = (await pick(world.alice, reply, "America/New York")).followups
    # It is still 31 December there.
    assert "`2026-01-01T20:00:00-05:00`" in reply.content
    assert f"<t:{seconds('2026-01-02T01:00Z')}:R>" in reply.content
    assert "I saved America/New_York as your time zone" in note.content
    assert note.ephemeral
    assert "York" not in reply.content
    assert not reply.components
    again = await world.slash("date", text="tomorrow 8pm")
    assert "`2026-01-01T20:00:00-05:00`" in again.response.content
    assert not again.followups


@pytest.mark.parametrize("text", ["tomorrow", "3 May 2026 20:00"])
async def test_other_texts_that_depend_on_the_zone(world, text):
    assert "Which one are you in?" in await world.say("date", text=text)


async def test_zone_may_be_typed_into_a_form(world):
    reply = (await world.slash("date", text="tomorrow 8pm")).response
    form = await world.alice.click(reply, label="Another time zone")
    refusal = (await world.alice.submit_modal(form, {"answer": "Narnia"})).response
    assert refusal.ephemeral
    assert "I do not know a time zone called “Narnia”" in refusal.content
    form = await world.alice.click(reply, label="Another time zone")
    await world.alice.submit_modal(form, {"answer": "kathmandu"})
    assert "`2026-01-02T20:00:00+05:45`" in reply.content


async def test_only_the_first_zone_given_is_remembered(world):
    assert "+09:00`" in await world.say("date", text="tomorrow 8pm", timezone="Tokyo")
    assert "+01:00`" in await world.say("date", text="tomorrow 8pm", timezone="Madrid")
    assert "+09:00`" in await world.say("date", text="tomorrow 8pm")


async def test_unknown_zone_is_refused_privately(world):
    reply = (await world.slash("date", text="tomorrow 8pm", timezone="../Narnia")).response
    assert reply.ephemeral
    assert "Try a large city near you" in reply.content


async def test_counting_across_a_clock_change(world):
    await world.travel_to("2026-03-28T23:30+01:00")
    assert "`2026-03-29T20:00:00+02:00`" in await world.say("date", text="tomorrow 8pm", timezone="Madrid")
    assert f"<t:{seconds('2026-03-29T04:30+02:00')}:F>" in await world.say("date", text="in 4 hours")


async def test_an_old_offset_is_still_iso(world):
    assert "`1850-05-03T10:00:00-00:14`" in await world.say("date", text="3 May 1850 10:00", timezone="Madrid")


async def test_a_time_that_the_clocks_skip(world):
    reply = await world.say("date", text="29 March 2026 02:30", timezone="Madrid")
    assert "does not exist in that time zone, because the clocks go forward" in reply


async def test_a_time_that_happens_twice(world):
    reply = (await world.slash("date", text="25 October 2026 02:30", timezone="Madrid")).response
    assert "happens twice" in reply.content
    first, second = controls(reply)
    assert first.endswith("(UTC+02:00)")
    await world.alice.click(reply, label=second)
    assert "`2026-10-25T02:30:00+01:00`" in reply.content


async def test_default_locale_settles_no_order(world):
    reply = (await world.slash("date", text="03/04/2020")).response
    assert "ambiguous" in reply.content
    assert sorted(controls(reply)) == ["April 3, 2020", "March 4, 2020"]
    intruder = (await world.bob.click(reply, label="March 4, 2020")).response
    assert intruder.ephemeral
    assert "for someone else" in intruder.content
    await world.alice.click(reply, label="April 3, 2020")
    assert "`2020-04-03`" in reply.content
    assert not reply.components


async def test_another_locale_or_a_saved_order_settles_it(world):
    world.locale = "en-GB"
    assert "`2020-04-03`" in await world.say("date", text="03/04/2020")
    await world.slash("settings", order="MDY")
    assert "`2020-03-04`" in await world.say("date", text="03/04/2020")
    assert "`2020-12-25`" in await world.say("date", text="25/12/2020")


async def test_unanswered_question_loses_its_buttons(world):
    reply = (await world.slash("date", text="03/04/2020")).response
    await world.env.advance_time(11 * 60)
    assert "I got no answer" in reply.content
    assert not reply.components


async def test_refusal_gives_the_reason_and_an_example(world):
    reason = normalize_date("31 February 2020").reason
    reply = await world.say("date", text="31 February 2020")
    assert reason in reply
    assert "`21 August 2016`" in reply


async def test_spanish(world):
    world.locale = "es-ES"
    result = await world.slash("date", text="mañana a las 9", timezone="Madrid")
    assert "**viernes, 2 de enero de 2026, 9:00 (UTC+01:00)**" in result.response.content
    assert "`/ajustes`" in result.followups[0].content
    assert "Ese mes no tiene ese día." in await world.say("date", text="31 de febrero de 2020")


async def test_direct_message(world):
    user = world.env.create_user("carol")
    reply = (await user.slash("date", text="03/04/2020")).response
    await user.click(reply, label="March 4, 2020")
    assert "`2020-03-04`" in reply.content


async def test_every_discord_locale(world):
    for locale in discord.Locale:
        world.locale = locale.value
        words = babel.dates.format_date(
            datetime(2016, 8, 21, tzinfo=UTC), "full", babel.Locale.parse(locale.value, "-")
        )
        reply = await world.say("date", world.join(locale.name), text="2016-08-21 20:00", timezone="UTC")
        assert words in reply
        assert "`2016-08-21T20:00:00Z`" in reply


async def test_zone_autocomplete(world):
    assert [choice["value"] for choice in await world.suggest("date", "timezone", "")] == list(COMMON)
    assert (await world.suggest("date", "timezone", "spain"))[0] == {
        "name": "Europe/Madrid (01:00)",
        "value": "Europe/Madrid",
    }
    assert len(await world.suggest("date", "timezone", "a")) == 25
    assert await world.suggest("date", "timezone", "gmt-3") == [{"name": "UTC-03:00 (21:00)", "value": "UTC-03:00"}]


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("europe/madrid", "Europe/Madrid"),
        ("São Paulo", "America/Sao_Paulo"),
        ("Nueva York", "America/New_York"),
        ("America/New York (19:00)", "America/New_York"),
        ("EST", "America/New_York"),
        ("India", "Asia/Kolkata"),
        ("Germany", "Europe/Berlin"),
        ("US/Pacific", "US/Pacific"),
        ("UTC+2", "UTC+02:00"),
        ("+0530", "UTC+05:30"),
        ("gmt", "UTC"),
    ],
)
def test_zone_names(zones, typed, name):
    assert zones.parse(typed) == name


@pytest.mark.parametrize("typed", ["Spain", "United States", "IST", "UTC+25", " "])
def test_no_zone_is_guessed(zones, typed):
    with pytest.raises(ProblemError):
        zones.parse(typed)


@settings(derandomize=True, deadline=None)
@given(st.datetimes(datetime(1990, 1, 1), datetime(2100, 1, 1)), st.sampled_from(COMMON))  # noqa: DTZ001
def test_placing_a_clock_time_finds_its_instant(naive, name):
    instant = naive.replace(microsecond=0, tzinfo=UTC)
    clock = Moment(instant.astimezone(zone_named(name)).replace(tzinfo=None).isoformat())
    assert instant in [moment.value for moment in clock.placed(zone_named(name))]
