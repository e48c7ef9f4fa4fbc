import csv
import io
import math

import pytest

METHODS = ["learned", "propagation", "diffusion"]


@pytest.fixture
def rank(tagger, tmp_path):
    def rank(text, *options):
        (tmp_path / "table.csv").write_text(text, encoding="utf-8")
        outcome = tagger("rank", tmp_path / "table.csv", *options)
        assert outcome.code == 0, outcome.err
        header, *rows = csv.reader(io.StringIO(outcome.out))
        assert header == ["item", "rank", "person", "score"]
        assert all(math.isfinite(float(row[3])) for row in rows)
        return [tuple(row[:3]) for row in rows]

    return rank


@pytest.mark.parametrize("method", METHODS)
def test_the_occasion_decides_and_no_library_is_made(rank, method, tmp_path):
    table = """item,time,people
    d,2021-06-01 12:01,
    a,2020-01-01 12:00,Ana;Ben
    b,2020-01-01 12:01,Ana
    c,2021-06-01 12:00,Cy
    """
    best = {item: person for item, _, person in rank(table, "--method", method, "--top", 1)}
    assert (best["d"], best["b"], best.get("a", "Cy")) == ("Cy", "Ben", "Cy")
    assert next(iter(best)) == "d"
    assert not (tmp_path / "library").exists()


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ("", []),
        ("a,,Ana", []),
        ("a,,\nb,,", []),
        ("a,,Ana\nb,,", [("b", "1", "Ana")]),
        ("a,2020-01-01 12:00,Ana\nb,2020-01-01 12:00,\nc,2020-01-01 12:00,Ana", [("b", "1", "Ana")]),
    ],
)
def test_the_smallest_tables(rank, method, rows, expected):
    assert rank(f"item,time,people\n{rows}", "--method", method) == expected


def test_ids_come_back_as_they_were_and_formulas_do_not(rank):
    table = 'item,people\n007,"=SUM(1,2);-12;Doe, ""J"""\n-5,\n@x,\n'
    rows = rank(table, "--method", "propagation")
    assert {item for item, _, _ in rows} == {"-5", "'@x"}
    assert {person for _, _, person in rows} == {"'=SUM(1,2)", "-12", 'Doe, "J"'}


def test_a_missing_file_is_one_sentence(tagger, tmp_path):
    outcome = tagger("rank", tmp_path / "absent.csv")
    assert (outcome.code, outcome.out, outcome.err.count("\n")) == (1, "", 1)
    assert "absent.csv" in outcome.err
