"""Columns that would be learned from, or learned, by mistake."""

import pytest

from mark1.data import from_arrays, load, load_like
from mark1_golden import InputError

GAPS = [1121 + n * n for n in range(12)]


def table(name, values, other="size"):
    rows = (f"{value},{n % 5}.5,{'ab'[n > 5]}\n" for n, value in enumerate(values))
    return f"{name},{other},class\n" + "".join(rows)


@pytest.mark.parametrize(
    ("name", "values"),
    [
        *[(name, GAPS) for name in ("id", "PatientID", "sample_id", "No.", "index", "Serial No")],
        ("ID", GAPS[::-1]),
        ("patient id", sorted(GAPS * 3)),
        ("uuid", [f"{n}f-{n}a" for n in GAPS]),
        ("patient_id", [n // 100 for n in range(2000)]),
        ("patient_id", [n % 12 for n in range(240)]),
        ("patient_id", [1, 1, "", 2] * 3),
        ("subject_id", [f"S{n % 4}" for n in range(24)]),
        ("machine_id", [n // 6 for n in range(24)]),
        ("machine_id", [f"M{n // 100}" for n in range(2000)]),
        ("timestamp", GAPS),
        ("Date", [20240101] * 300 + [20240102]),
        ("Time (s)", [n % 50 / 8 for n in range(200)]),
        ("t", range(40, 0, -1)),
        ("upload_time", range(1_700_000_000, 1_700_000_040)),
    ],
)
def test_an_identifier_or_a_time_is_left_out_unless_asked_for(save, name, values):
    path = save(table(name, values))
    data = load(path)
    assert data.columns == ("size",)
    assert data.notes[0].startswith("left out column 1")
    assert load_like(path, data.layout, need_labels=True).features.shape[1] == 1
    assert load(path, columns="1-2", skip_missing=True).columns[0].startswith(name)


@pytest.mark.parametrize(
    ("name", "values", "other"),
    [
        *[(name, GAPS, "size") for name in ("rpm", "acid", "uv_index", "width")],
        ("hours", range(1, 13), "size"),
        ("Id", [n / 8 for n in GAPS], "size"),
        ("id", GAPS, "iq"),
        ("NO", GAPS[::-1], "size"),
        ("reaction_time", range(300, 340), "size"),
        ("time", [n * 7 % 40 for n in range(40)], "size"),
        ("T", range(40), "size"),
    ],
)
def test_a_measurement_is_no_identifier(save, name, values, other):
    assert load(save(table(name, values, other))).columns == (name, other)


@pytest.mark.parametrize("values", [list(range(12)) * 30, [7] * 20 + [8] * 20 + [10] * 20])
def test_a_sensors_number_is_a_category(save, values):
    path = save(table("sensor_id", values))
    data, sensors = load(path), sorted(set(values))
    assert data.columns == (*(f"sensor_id={sensor}" for sensor in sensors), "size")
    assert (data.features[:, :-1] @ sensors).tolist() == values
    assert (load_like(path, data.layout, need_labels=True).features == data.features).all()


def test_times_with_no_header(save):
    data = load(save("".join(f"3,{7 * 10**12 + 50 * n},{'ab'[n > 14]}\n" for n in range(30))))
    assert data.layout.feature_positions == (1,)


@pytest.mark.parametrize(
    ("header", "levels"),
    [("", (40, 40, 40)), ("", (0, 0, 0)), ("x,y,z\n", (0, 9, 998)), ("a,b,c\n", (40, 40, 40))],
)
def test_a_last_reading_is_not_taken_for_the_labels(save, header, levels):
    rows = ([level + (n + 3 * k) % 4 for k, level in enumerate(levels)] for n in range(12))
    path = save(header + "".join(f"{a},{b},{c}\n" for a, b, c in rows))
    with pytest.raises(InputError, match="no column of labels"):
        load(path)
    assert len(load(path, label=-1).classes) == 4


def test_row_numbers_with_no_header(save):
    data = load(save("".join(f"{n},7,8,9,{n // 30}\n" for n in range(1, 60))))
    assert data.features[0].tolist() == [7, 8, 9]


def test_arrays_keep_their_numbers():
    data = from_arrays([[n, 1] for n in GAPS], [0, 1] * 6, columns=["id", "a"])
    assert data.columns == ("id", "a")
    assert "seems to be an identifier" in data.notes[0]


ONE_HOT = "a,flag,is_low,is_mid,is_high\n" + "1.5,1,1,0,0\n2,1,0,1,0\n3,0,0,0,1\n" * 3


@pytest.mark.parametrize("label", [None, "is_low", "is_mid"])
def test_the_rest_of_a_one_hot_label_is_left_out(save, label):
    data = load(save(ONE_HOT), label=label)
    assert (data.columns, data.features[0].tolist()) == (("a", "flag"), [1.5, 1])
    assert "the rest of a one-hot label" in data.notes[-1]


def test_the_rest_of_a_one_hot_label_can_be_asked_for(save):
    data = load(save(ONE_HOT), columns="is_low,is_mid,a")
    assert data.columns == ("is_low", "is_mid", "a")
    assert "may be the rest of a one-hot label" in data.notes[-1]


def test_a_truth_table_keeps_its_inputs(save):
    rows = "".join(f"{n >> 2},{n >> 1 & 1},{n & 1},{1 - n % 2}\n" for n in range(8))
    assert load(save("a,b,c,not_c\n" + rows)).columns == ("a", "b", "c")


@pytest.mark.parametrize(
    ("header", "likelier"),
    [
        ("diagnosis,a,b,c", "diagnosis"),
        ("sick,s1,s2,s3", "sick"),
        ("y,a,b,c", "y"),
        ("x,y,z,hit", None),
        ("status,a,b,outcome", None),
        ("x1,x2,x3,x4", None),
    ],
)
def test_a_likelier_label_is_noted(save, header, likelier):
    path = save(header + "\n1,1,1,0\n0,1,0,1\n")
    assert [note.split()[-1] for note in load(path).notes] == ([likelier] if likelier else [])
    assert not load(path, label=-1).notes


@pytest.mark.parametrize(
    ("labels", "meant"),
    [
        (["normal.", "normal", "normal", "fault"], "normal"),
        (["ok.", "ok.", "ok", "bad"], "ok"),
        (["fualt", "fault", "fault", "ok"], "fault"),
        (["class_1", "class_2", "class_2", "class_3"], None),
        (["normal", "abnormal", "normal", "abnormal"], None),
    ],
)
def test_a_label_that_looks_like_a_slip(save, labels, meant):
    notes = load(save("x,y\n" + "".join(f"5,{label}\n" for label in labels))).notes
    assert [note.split("slip for ")[1] for note in notes] == ([f"'{meant}'?"] if meant else [])


def test_labels_that_look_like_measurements(save):
    def labelled(labels):
        return save("x,y\n" + "".join(f"5,{label}\n" for label in labels))

    with pytest.raises(InputError, match="does not look like labels"):
        load(labelled([100, 105, 98, 120, 1500, 90]))
    assert "look like measurements" in load(labelled(list(range(40, 70)) * 3)).notes[0]
    assert not load(labelled(range(10))).notes


def test_a_point_among_whole_numbers(save):
    path = save("w\tripe\n100\t0\n1.500\t1\n")
    with pytest.raises(InputError, match=r"row 3, .*'1\.500' could start decimals"):
        load(path)
    assert load(path, decimal=",").features.tolist() == [[100], [1500]]
    assert load(path, decimal=".").features.tolist() == [[100], [1.5]]
    assert load(save("w,y\n2,0\n1.125,1\n")).features.tolist() == [[2], [1.125]]
    assert load(save("w,y\n2.250,0\n1.500,1\n")).features.tolist() == [[2.25], [1.5]]


@pytest.mark.parametrize("names", [('"1"', '"2"'), ('"17"', '"4"'), ("1", "2"), ("Fiat", "Audi")])
@pytest.mark.parametrize("gap", [",", " "])
def test_r_leaves_the_row_names_unnamed(save, names, gap):
    data = load(save('"t","busy"\n{},20.5,0\n{},23,1\n'.format(*names).replace(",", gap)))
    assert (data.columns, data.features.tolist()) == (("t",), [[20.5], [23]])


def test_a_short_header_with_trailing_delimiters(save):
    assert load(save("t,u,busy,\n1,20.5,7,0,\n2,23,8,1,\n")).columns == ("t", "u")


def test_a_header_that_lacks_its_last_name_is_refused(save):
    with pytest.raises(InputError, match="row 1 has 2 names"):
        load(save("a,b\n17,2,0\n4,3,1\n"))


def test_single_quotes(save):
    data = load(save("'a','y'\n'1.5','-1'\n2,'1'\n"))
    assert (data.columns, data.features.tolist(), data.classes) == (("a",), [[1.5], [2]], (-1, 1))


def test_the_column_called_label_cannot_be_the_group(tmp_path):
    path = tmp_path / "log.csv"
    path.write_text("x,on,label\n" + "".join(f"{n / 7},{n % 2},{n % 3}\n" for n in range(30)))
    with pytest.raises(InputError, match="--group cannot be column 3"):
        load(path, group="label", drop="label")
