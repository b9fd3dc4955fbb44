"""Files and keywords in the less usual forms that people give them."""

import numpy as np
import pytest
from scipy.io import savemat
from scipy.sparse import csc_matrix

from mark1 import InputError
from mark1.data import load, load_like

FEATURES = np.array([[61, 2.1], [83, 4.9], [64, 2.8], [77, 6.2]])
LABELS = [0, 1, 0, 1]


def test_names_saved_as_bytes_are_text(tmp_path):
    names = np.array(["température".encode(), b"vibration"])
    np.savez(tmp_path / "pumps.npz", X=FEATURES, y=LABELS, columns=names)
    assert load(tmp_path / "pumps.npz").columns == ("température", "vibration")


def test_any_matlab_array_may_be_sparse(tmp_path):
    arrays = {"X": FEATURES, "y": np.array([LABELS], float), "columns": np.array([[7, 9]])}
    savemat(tmp_path / "pumps.mat", {name: csc_matrix(array) for name, array in arrays.items()})
    data = load(tmp_path / "pumps.mat")
    assert (data.features.tolist(), data.labels.tolist()) == (FEATURES.tolist(), LABELS)
    assert data.columns == ("7", "9")


@pytest.mark.parametrize("stamp", ["10:0{}", "2024-03-1{} 08:00", "1{} Mar 2024"])
def test_a_last_column_of_times_is_not_taken_for_the_labels(save, stamp):
    rows = [f"{('ok', 'worn')[n % 2]},{60 + n}.5,{stamp.format(n)}\n" for n in range(6)]
    path = save("state,heat,when\n" + "".join(rows))
    with pytest.raises(InputError, match=r"\('when'\), does not look like labels"):
        load(path)
    assert load(path, label="state").classes == ("ok", "worn")


def test_one_position_needs_no_list():
    assert load("iris", columns=2).columns == load("iris", columns=[2]).columns
    assert load("iris", drop=1, drop_rows=2).features.shape == (149, 3)


@pytest.mark.parametrize("row", ["{},{},{};\n", "{} {} {} ;\r\n", "{};{};{};\n", "{},{},{},;\n"])
def test_rows_that_end_in_a_semicolon(save, row):
    data = load(save("".join(map(row.format, "abab", *FEATURES.T))), label=1)
    assert (data.features.tolist(), data.labels.tolist()) == (FEATURES.tolist(), LABELS)


def test_arff_values_are_read_as_they_are_declared(save):
    text = (
        "@relation r\n@attribute site { 'a , b' , c,C }\n@attribute y {a , A}\n@data\n"
        "'a , b' , a\nc, A\nC ,A\n"
    )
    data = load(path := save(text, "a.arff"))
    assert (data.columns, data.classes) == (("site=a , b", "site=C", "site=c"), ("A", "a"))
    later = load_like(path, data.layout, need_labels=True)
    assert (later.features.argmax(axis=1).tolist(), later.labels.tolist()) == ([0, 2, 1], [1, 0, 0])


def test_a_format_that_is_not_read_is_named(save):
    with pytest.raises(InputError, match=r"the \.ts format"):
        load(save("# A wave.\n@problemName wave\n@data\n0.5,0.2:1\n0.1,0.7:2\n", "wave.ts"))
