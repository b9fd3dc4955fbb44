"""Text files as people save them give the clean file's result, or a message."""

import re
import tracemalloc

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from mark1.data import limits, load, load_like
from mark1_golden import InputError

HEADER = "mass,heat,state\n"
BODY = "1.5,-20,ok\n1234.25,3,bad\n0.5,4,ok\n7,8,bad\n"
CLEAN = HEADER + BODY
FEATURES = [[1.5, -20], [1234.25, 3], [0.5, 4], [7, 8]]
GERMAN = CLEAN.replace(",", ";").replace(".", ",")


def each_line(pattern, text=CLEAN):
    return "".join(pattern.format(line, n=n) + "\n" for n, line in enumerate(text.splitlines()))


SAME = {
    "clean": CLEAN,
    "no final newline": CLEAN.strip(),
    "byte-order mark": "\N{BOM}" + CLEAN,
    "mark before a quote": '\N{BOM}"mass"' + CLEAN[4:],
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", " | "),
    "aligned with spaces": each_line("  {} ").replace(",", "   "),
    "stray spaces": CLEAN.replace(",", " , "),
    "no-break spaces": CLEAN.replace(",", "\N{NO-BREAK SPACE},"),
    "decimal commas": GERMAN,
    "decimal commas and tabs": GERMAN.replace(";", "\t"),
    "quoted decimal commas": each_line('"{}"', GERMAN).replace(";", '","'),
    "thousands": CLEAN.replace("1234.25", '"1,234.25"'),
    "german thousands": GERMAN.replace("1234", "1.234"),
    "french thousands": GERMAN.replace("1234", "1\N{NARROW NO-BREAK SPACE}234"),
    "typeset minus": CLEAN.replace("-", "\N{MINUS SIGN}"),
    "accounting minus": CLEAN.replace("-20", "(20)"),
    "exponents": CLEAN.replace("1.5", "15E-01"),
    "blank rows": "\n" + each_line("{}\n,,\n  "),
    "trailing delimiters": each_line("{},,"),
    "empty first column": each_line(",{}"),
    "title": "Run 7, March 2024\n\n" + CLEAN,
    "padded title": "Readings;;\n;;\n" + GERMAN,
    "metadata": "Operator,Ann\nRate,100\n" + CLEAN,
    "excel's sep line": "sep=;\n" + GERMAN,
    "savetxt header": "# " + CLEAN,
    "savetxt header with spaces": "# " + CLEAN.replace(",", " "),
    "pandas index": "," + HEADER + each_line("{n},{}", BODY),
    "pandas index saved twice": "Unnamed: 0," + HEADER + each_line("{n},{}", BODY),
}


@pytest.mark.parametrize("text", SAME.values(), ids=SAME)
def test_gives_the_clean_result(save, text):
    data = load(save(text))
    assert data.features.tolist() == FEATURES
    assert data.labels.tolist() == [1, 0, 1, 0]
    assert (data.classes, data.columns) == (("bad", "ok"), ("mass", "heat"))


@pytest.mark.parametrize("top", ["", "\N{BOM}", "Readings\n", "# run 7\n", "Readings,,\n"])
def test_without_a_header(save, top):
    data = load(save(top + BODY))
    assert (data.features.tolist(), data.columns) == (FEATURES, None)
    assert len(data.notes) == top.count("\n")


def test_describes_itself(save):
    data = load(save("Readings\n" + CLEAN))
    assert (data.name, data.default_scale) == ("data.csv", "standard")
    assert data.notes == ("skipped row 1 as a title: 'Readings'",)
    assert (data.features.dtype, data.labels.dtype) == (np.float64, np.int64)
    assert data.features.flags.c_contiguous


REFUSED = [
    ("", "the file is empty"),
    (" \n,,\n", "the file is empty"),
    (HEADER, "no rows of data"),
    ("1\n2\n", "there is 1 column"),
    (CLEAN + "1,,ok\n", "row 6, column 2 ('heat'): the value is missing"),
    (CLEAN + "\n\nNaN,1,ok\n", "row 8, column 1 ('mass'): the value is missing"),
    (CLEAN + "1,2,\n", "row 6, column 3 ('state'): the value is missing"),
    (CLEAN + "1,hot,ok\n", "row 6, column 2 ('heat'): 'hot' is not a number"),
    (CLEAN + "1,2024_01,ok\n", "'2024_01' is not a number"),
    (CLEAN + "1,-inf,ok\n", "row 6, column 2 ('heat'): '-inf' is not a finite"),
    (CLEAN + "1,1e999,ok\n", "'1e999' is not a finite"),
    (CLEAN + "1,ok\n", "row 6 has 2 cells, but the table has 3"),
    (CLEAN + "1,5,2,ok\n", "row 6, column 4: 'ok' is outside"),
    (CLEAN + CLEAN, "row 6, column 1 ('mass'): 'mass' is not a number"),
    (CLEAN + '1,2,"ok\n3,4,bad\n5,6,ok"\n', "row 6, column 3: a quote is left open"),
    (GERMAN + "1.5;2;ok\n", "row 6, column 1 ('mass'): '1.5' is not a number with ','"),
    (HEADER + "kg,K,\n" + BODY, "--drop-rows 2"),
    (HEADER + each_line("{n}.5,{}", BODY), "row 1 has 3 names, but the rows below it have 4"),
    ("a,a,state\n" + BODY, "columns 1, 2 share the name 'a'"),
    ("state,mass\nok,1\nbad,2\n", "give --label state"),
    ("a;b\n1,234;x\n5;y\n", "row 2, column 1 ('a'): the mark in '1,234'"),
    ("a;b\n1.234;x\n5;y\n", "Give --decimal"),
    ("größe,b\n1,2\n".encode("cp1252"), "--encoding"),
    (CLEAN.encode("utf-16"), "--encoding"),
    (CLEAN.encode("utf-16-le"), "--encoding"),
]


@pytest.mark.parametrize(("text", "message"), REFUSED)
def test_refused(save, text, message):
    with pytest.raises(InputError, match=re.escape(message)) as error:
        load(save(text))
    assert "data.csv: " in str(error.value)


@pytest.mark.parametrize(
    "first",
    [
        *["1.5,ok", "1.5", "ok", ",,ok", "?,?,ok", "x,y,ok", "1.5x,2,ok", "n/a,2,ok"],
        *["1.5;2;ok", "1.5x", "1.5 2 ok", "1.5,2,ok,9", "inf,2,ok", '"1.5,2,ok', "#DIV/0!,2,ok"],
    ],
)
def test_a_damaged_first_row_is_neither_title_nor_header(save, first):
    with pytest.raises(InputError, match=r"row 1\b"):
        load(save(f"{first}\n{BODY * 3}"))


def test_numbers_as_names(save):
    numeric = BODY.replace("ok", "1").replace("bad", "0")
    assert load(save("0,1,2\n" + numeric * 3)).columns == ("0", "1")
    assert load(save("450,400,Class\n" + BODY)).columns == ("450", "400")
    path = save("0,1,2\n" + numeric + "5,5,2\n")
    with pytest.raises(InputError, match="could be column names or data"):
        load(path)
    assert len(load(path, header=True).labels) == 5
    assert len(load(path, header=False).labels) == 6


def test_a_label_that_only_the_first_row_has_is_no_header(save):
    data = load(save("0,0,no\n0,1,yes\n1,0,yes\n1,1,yes\n"))
    assert data.labels.tolist() == [0, 1, 1, 1]


@pytest.mark.parametrize(("decimal", "value"), [(".", 1234), (",", 1.234)])
def test_decimal_settles_an_ambiguous_mark(save, decimal, value):
    assert load(save("a;b\n1,234;x\n5;y\n"), decimal=decimal).features.tolist() == [[value], [5]]


def test_every_row_may_have_line_breaks_in_a_cell(save):
    rows = "".join(f'{n},{n % 2},"seen\nand\nchecked"\n' for n in range(4))
    data = load(save(f"mass,kind,remark\n{rows}"), drop="remark")
    assert (data.features.tolist(), data.labels.tolist()) == ([[0], [1], [2], [3]], [0, 1, 0, 1])


def test_a_decimal_comma_that_first_shows_far_down(save):
    data = load(save("1;2;a\n" * 10_000 + "1,5;2;b\n"))
    assert data.features[-1].tolist() == [1.5, 2]


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_encoding(save, encoding):
    path = save(CLEAN.replace("heat", "°C").encode(encoding))
    assert load(path, encoding=encoding).columns == ("mass", "°C")


@pytest.mark.parametrize(
    "options",
    [{"encoding": "klingon"}, {"delimiter": "ab"}, {"decimal": ";"}, {"drop_rows": "3-1"}],
)
def test_bad_options(save, options):
    with pytest.raises(InputError, match=next(iter(options.values()))):
        load(save(CLEAN), **options)


def test_rows_left_out_are_reported(save):
    path = save(HEADER + "kg,K,\n?,1,ok\n" + BODY + "1,2,NA\nTotal\n")
    data = load(path, skip_missing=True, drop_rows="2,9-20")
    assert data.features.tolist() == FEATURES
    assert data.notes == (
        "left out 2 rows as asked: 2, 9",
        "left out 2 rows with a missing value: 3, 8",
    )


def test_skip_missing_forgives_nothing_else(save):
    with pytest.raises(InputError, match="'hot' is not a number"):
        load(save(CLEAN + "?,hot,ok\n"), skip_missing=True)
    with pytest.raises(InputError, match="no rows of data; left out 2 rows"):
        load(save(HEADER + "1,,ok\n,2,bad\n"), skip_missing=True)


def test_a_comment_may_span_lines(save):
    path = save('a,b,note,state\n1,2,"one,\ntwo",ok\n3,4,,bad\n5,x,,ok\n')
    with pytest.raises(InputError, match="row 4, column 2"):
        load(path, drop="note")


def test_files_that_cannot_be_opened(tmp_path):
    with pytest.raises(InputError, match="Did you mean iris"):
        load("irsi")
    with pytest.raises(InputError, match="cannot be read"):
        load(tmp_path / ("x" * 300))


def test_limits(save, monkeypatch):
    with pytest.raises(InputError, match="the limit is 65,536"):
        load(save("1," * 70_000 + "a\n"))
    with pytest.raises(InputError, match="takes 1 to 16,384"):
        load(save("1," * 16_385 + "a\n"))
    monkeypatch.setattr(limits, "MAX_ROWS", 100)
    assert len(load(save(BODY * 25)).labels) == 100
    with pytest.raises(InputError, match="too large"):
        load(save(BODY * 26))
    with pytest.raises(InputError, match="too large"):  # by its size, before the bad row is read
        load(save("1,x,ok\n" + BODY * 1000))


def test_memory_is_little_more_than_the_numbers(save):
    expected = np.arange(20_000 * 32).reshape(-1, 32) / 8
    path = save("".join(",".join(map(str, [*row, row[0] % 8])) + "\n" for row in expected.tolist()))
    tracemalloc.start()
    try:
        data = load(path)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert np.array_equal(data.features, expected)
    assert peak < 2.5 * expected.nbytes


PIECES = [*'012,,,;\t \n\n\r".-#ax', "1.5", "1,234", "nan", "label", "1,2,a\n", "3,4,b\n", "²"]


@settings(
    max_examples=300,
    deadline=None,
    derandomize=True,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_any_text_is_read_or_refused(save, text):
    path = save(text)
    try:
        data = load(path)
    except InputError:
        return
    assert np.isfinite(data.features).all()
    again = load_like(path, data.layout, need_labels=True)
    assert again.labels.tolist() == data.labels.tolist()
