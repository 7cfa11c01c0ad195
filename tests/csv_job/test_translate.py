"""Translated columns, with the bundled Spanish-English model."""

import csv
import io

import pytest

from nmt.errors import NmtError
from nmt_worker.csv_job.output import csv_field


def rows(text):
    return list(csv.reader(io.StringIO(text, newline="")))


def test_a_column_is_added_with_the_language_detected_per_row(fix):
    content = 'id,comment\n1,"Tengo un perro, y un gato."\n2,\n3,"She said ""thank you"" to all of them."\n4,N/A\n'
    run = fix(content, translate=["comment"])
    header, spanish, blank, english, placeholder = rows(run.text)
    assert header == ["id", "comment", "comment_en"]
    assert "dog" in spanish[2]
    assert english[2] == english[1] == 'She said "thank you" to all of them.'
    assert blank[2] == placeholder[2] == ""
    assert all(new.startswith(old) for old, new in zip(content.splitlines(), run.text.splitlines(), strict=True))
    assert run.report.columns[0].formats["from es"] == 1


def test_dates_are_converted_beside_a_translation_only_if_named(fix):
    content = "date,comment\n3 May 2021,Tengo un perro.\n"
    assert rows(fix(content, translate=["comment"]).text)[1][0] == "3 May 2021"
    assert rows(fix(content, "date", translate=["comment"]).text)[1][0] == "2021-05-03"


def test_each_distinct_text_is_sent_once(fix, local_client, small_blocks, monkeypatch):
    sent, translate_bulk = [], local_client.translate_bulk

    def recording(texts, *languages):
        sent.extend(texts := list(texts))
        return translate_bulk(texts, *languages)

    monkeypatch.setattr(local_client, "translate_bulk", recording)
    run = fix("comment\n" + "Tengo un perro.\nTengo un gato.\n" * 20, translate=["comment"], source_language="es")
    assert sent == ["Tengo un perro.", "Tengo un gato."]
    assert run.text.count("dog") == run.text.count("cat") == 20


def test_translations_are_written_in_the_encoding_of_the_file(fix):
    run = fix(
        "café,note\n1,I am a child.\n".encode("cp1252"), translate=["note"], target_language="es", encoding="cp1252"
    )
    assert "niñ" in run.data.decode("cp1252")


def test_translations_that_the_encoding_lacks_make_the_output_unicode(fix):
    run = fix(
        "имя,note\n1,I am a child.\n".encode("cp1251"), translate=["note"], target_language="es", encoding="cp1251"
    )
    assert run.text.startswith("\ufeffимя,note,note_es\n")
    assert "niñ" in run.text
    assert "output is UTF-8" in run.report.summary()


def test_a_cell_that_cannot_be_decoded_is_rejected(fix):
    run = fix(b"id,note\n1,Tengo un ni\xf1o.\n", translate=["note"], encoding="utf-8")
    assert run.data == b"id,note,note_en\n1,Tengo un ni\xf1o.,\n"
    assert "encoding" in run.rejects


def test_a_language_without_a_model_fails(fix):
    with pytest.raises(NmtError, match="model"):
        fix("note\nTengo un perro.\n", translate=["note"], source_language="es", target_language="ja")


def test_a_translation_is_no_formula(fix):
    assert rows(fix("id,note\n1,=1+2\n", translate=["note"], source_language="es").text)[1] == ["1", "=1+2", "'=1+2"]


@pytest.mark.parametrize("text", ["=A1", "+1+1", "-1+1", "@SUM(A1)", "  =A1", "\t1", "\r1", "＝A1"])
def test_text_that_could_run_is_marked_as_text(text):
    assert rows(csv_field(text, ",")) == [["'" + text]]


def test_another_delimiter_cannot_split_off_a_formula():
    assert csv_field("a;=A1", ",") == '"a;=A1"'
