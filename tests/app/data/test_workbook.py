import openpyxl
import pytest

from mark1.data import load
from mark1_golden import InputError

TABLE = [["mass", "on", "state"], [0.1 + 0.25, True, 1], [1.234, False, 0], ["7", True, 1]]


@pytest.fixture
def book(tmp_path):
    def write(**sheets):
        workbook = openpyxl.Workbook()
        workbook.remove(workbook.active)
        for name, rows in sheets.items():
            sheet = workbook.create_sheet(name)
            for row in rows:
                sheet.append(row)
        workbook.save(tmp_path / "book.xlsx")
        return tmp_path / "book.xlsx"

    return write


def test_a_table_under_a_title_behind_a_cover_sheet(book):
    rows = [[], [None, "Readings"], [], *([None, *row] for row in TABLE)]
    data = load(book(About=[["Made by Ann"]], Empty=[], Data=rows))
    assert data.features.tolist() == [[0.35, 1], [1.234, 0], [7, 1]]
    assert (data.classes, data.columns) == ((0, 1), ("mass", "on"))


def test_errors_give_the_sheets_own_row_and_column(book):
    rows = [[], [], *([None, *row] for row in [*TABLE, ["#DIV/0!", True, 0]])]
    with pytest.raises(InputError, match=r"row 7, column 2 \('mass'\): '#DIV/0!'"):
        load(book(Data=rows))


def test_several_tables(book):
    path = book(Monday=TABLE, Tuesday=TABLE[:3])
    with pytest.raises(InputError, match="'Monday', 'Tuesday' all hold data"):
        load(path)
    assert len(load(path, sheet="tuesday").labels) == len(load(path, sheet=2).labels) == 2
    with pytest.raises(InputError, match="no sheet 'Friday'"):
        load(path, sheet="Friday")


def test_empty_and_broken(book, save):
    with pytest.raises(InputError, match="empty"):
        load(book(Data=[]))
    for content in b"", b"1,2\n", book(Data=TABLE).read_bytes()[:-100]:
        with pytest.raises(InputError, match="cannot be read"):
            load(save(content, "broken.xlsx"))
