import itertools

from hypothesis import given, settings
from hypothesis import strategies as st

from nmt_worker.batching import CHUNK_CHARACTERS, by_length, chunks
from nmt_worker.client import connect
from nmt_worker.jobs import MAX_TEXTS

RUNS = st.lists(
    st.tuples(st.sampled_from([0, 1, 30, 999, 1000, CHUNK_CHARACTERS, CHUNK_CHARACTERS + 1]), st.integers(1, 300)),
    max_size=5,
)


@settings(derandomize=True, deadline=None, max_examples=60)
@given(RUNS)
def test_chunks_keep_every_text_in_order_and_are_as_full_as_they_may_be(runs):
    texts = [f"{number:<{length}}"[:length] for length, count in runs for number in range(count)]
    cut = list(chunks(texts))
    assert [text for chunk in cut for text in chunk] == texts
    for chunk in cut:
        assert len(chunk) <= MAX_TEXTS
        assert chunk or not texts
        assert len(chunk) == 1 or sum(map(len, chunk)) <= CHUNK_CHARACTERS
    for chunk, following in itertools.pairwise(cut):
        assert len(chunk) == MAX_TEXTS or sum(map(len, chunk)) + len(following[0]) > CHUNK_CHARACTERS


@settings(derandomize=True, deadline=None, max_examples=60)
@given(RUNS, st.randoms())
def test_texts_run_by_length_are_answered_in_their_own_order(runs, rng):
    texts = [f"{number:<{length}}" for length, count in runs for number in range(count)]
    rng.shuffle(texts)

    def run(parts):
        for part in parts:
            assert part == sorted(part, key=len, reverse=True)
            yield from ((text,) for text in part)

    assert list(by_length(texts, run)) == [(text,) for text in texts]


def test_bulk_translation_reads_only_a_little_ahead():
    numbers = itertools.count()
    with connect() as client:
        results = client.translate_bulk(map(str, numbers), "es", "en")
        assert [result.text for result in itertools.islice(results, 600)] == [str(n) for n in range(600)]
    assert next(numbers) < 40 * MAX_TEXTS
