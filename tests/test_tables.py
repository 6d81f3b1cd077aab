"""Tables as people save them."""

import csv

import numpy as np
import openpyxl
import pytest

from capsule_viewer import InputError
from capsule_viewer.io.table import read_table, write_csv

VALUES = [[0, 1.5, -2e-3], [0.1, 1234.5, 3], [0.2, 7, 4.25]]
SPELLINGS = {
    "plain": "t,x,y\n0,1.5,-2e-3\n0.1,1234.5,3\n0.2,7,4.25\n",
    "european": "\ufeffMy run;;\r\n;;\r\nt;x;y\r\n0;1,5;-2E-3\r\n0,1;1234,5;3\r\n;;\r\n0,2;7;4,25\r\n",
    "thousands": "t;x;y\n0;1,5;−0,002\n0,1;1.234,5;3\n0,2;7;4,25",
    "quoted": '"t","x","y"\n"0","1.5","-2e-3"\n"0.1","1,234.5","3"\n"0.2","7","4.25"\n',
    "savetxt": "# made today\n# t x y\n 0  1.5 -2D-3\n0.1 1234.5   3\n\n0.2 7 4.25\n",
    "units": "Run, 3\nt\t\tx\ty\n(s)\t\t[µm]\tmm\n0\t\t1,5\t-0,002\t\n0,1\t\t1234,5\t3\t\n0,2\t\t7\t4,25\t\n",
    "spaces": "t x y\n0 1,5 -0,002\n0,1 1234,5 3\n0,2 7 4,25\n",
}


def table_of(tmp_path, text):
    (path := tmp_path / "table.csv").write_bytes(text.encode())
    return read_table(path)


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_every_spelling_gives_the_same_table(tmp_path, spelling):
    table = table_of(tmp_path, SPELLINGS[spelling])
    assert table.names == ("t", "x", "y")
    assert table.numbers().tolist() == VALUES


def test_the_last_column_may_have_no_name(tmp_path):
    assert table_of(tmp_path, "My run,,\ny,x, \n1,2,1\n3,4,2\n").names == ("y", "x", "")


def test_a_workbook_is_read_from_its_sheet_of_numbers(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Notes"])
    sheet = book.create_sheet()
    for row in (["Title"], [], [None, "Time (s)", "x", "y"], *([None, *row] for row in VALUES)):
        sheet.append(row)
    book.save(tmp_path / "table.xlsx")
    table = read_table(tmp_path / "table.xlsx")
    assert (table.find("t", "time"), table.lines, table.numbers().tolist()) == (0, [4, 5, 6], VALUES)


def test_text_columns_and_no_header(tmp_path):
    table = table_of(tmp_path, 'soft one,0.1\n"b, c",0.2\n')
    assert (table.names, table.number_columns, table.text(0)) == (("", ""), (1,), ["soft one", "b, c"])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("x,y\n1,n/a\n2,3\n4,5\n", "line 2: column y holds 'n/a'"),
        ("1.5,,3\n2,3,4\n4,5,6\n", "line 1: column 2 is empty"),
        ("x,y\n1,2\n2,nan\n4,5\n", "line 3: column y holds 'nan'"),
        ("x,y\n1,2\n2,3,4\n4,5\n", "line 3: there are 3 cells"),
        ("x\ty\n1,234\t2\n2\t3\n", "line 2: the comma in '1,234'"),
        ("x;y\n1,5;2\n2.5;3\n", "line 3: column x holds '2.5'"),
        ("x\n1,5\n2,25\n", "one number or two"),
        ("x,y\n", "no rows of numbers"),
        ("", "no rows of numbers"),
    ],
)
def test_doubt_is_refused_with_its_line(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        table_of(tmp_path, text).numbers()


def test_written_text_is_never_a_formula(tmp_path):
    write_csv(tmp_path / "out.csv", ["=1+1", "b"], [["@x", np.float64(-0.1)], ["a,b", np.nan]])
    rows = list(csv.reader((tmp_path / "out.csv").read_text().splitlines()))
    assert rows == [["'=1+1", "b"], ["'@x", "-0.1"], ["a,b", ""]]
