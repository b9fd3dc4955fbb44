"""An option that has nothing to act on is named in a note, and the result stays as it was."""

from pathlib import Path

import pytest

import mark1


@pytest.fixture(autouse=True)
def files(cli):
    Path("d.csv").write_text("a,b,y\n0,0,no\n0,1,no\n1,0,no\n1,1,yes\n")
    cli("train d.csv --rule averaged --epochs 9 --out m.json")


@pytest.mark.parametrize(
    ("line", "idle", "note"),
    [
        ("train d.csv", "--sheet 2", "--sheet has no effect"),
        ("train and", "--no-header --delimiter ;", "--no-header, --delimiter have no effect"),
        ("train d.csv", "--drop-rows 99", "rows that hold no data: 99"),
        ("train d.csv --model m.json", "--positive no --drop a", "--positive, --drop have no"),
        ("train d.csv --model m.json", "--label a", "label is column 3 ('y')"),
        ("predict m.json d.csv", "--label a", "label is column 3 ('y')"),
        ("train and", "--bus axi --lanes 1", "--lanes, --bus have no effect"),
        ("size and", "--on-chip", "--on-chip has no effect"),
        ("train and --frozen --init 1,1,-1", "--rule maxover --epochs 3", "--rule, --epochs have"),
        ("generate --model m.json --frozen --out c", "--rule voted --rate 0.3", "--rule, --rate"),
        ("generate --inputs 1 --out c", "--epochs 3 --no-shuffle", "--epochs, --no-shuffle have"),
    ],
)
def test_it_is_named(cli, line, idle, note):
    plain, noted = cli(line), cli(f"{line} {idle}")
    assert note in noted.stderr
    assert (plain.stdout, plain.stderr) == (noted.stdout, "")


@pytest.mark.parametrize(
    "line",
    [
        "train d.csv --label y --positive no --columns b,a --drop-rows 2 --test d.csv",
        "train d.csv --label y --model m.json",
        "generate --inputs 1 --rule averaged --epochs 9999 --on-chip --reshuffle --out c",
    ],
)
def test_an_option_that_acts_is_not(cli, line):
    idle, acting = cli("train d.csv --sheet 2"), cli(line)
    assert [ran.stderr.count("no effect") for ran in (idle, acting)] == [1, 0]


def test_a_models_vectors_are_settled(cli):
    cli("train and --rule voted --vectors 4 --epochs 2 --out m.json")
    assert "keeps 4" in cli("train and --model m.json --vectors 3", code=2).stderr


@pytest.mark.parametrize(
    ("data", "options", "message"),
    [
        ([[0, 1]], {"delimiter": ";"}, "only to files"),
        ("d.csv", {"skip_missing": "no"}, "True or False"),
        ("d.csv", {"sheets": 1}, "did you mean sheet"),
    ],
)
def test_keywords_for_reading_are_checked(data, options, message):
    with pytest.raises(mark1.InputError, match=message):
        mark1.predict("m.json", data, **options)
