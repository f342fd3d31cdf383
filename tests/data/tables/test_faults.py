import io
import zipfile
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from app import limits
from app.errors import InputError, TooLargeError

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=200)


def with_parts(raw, parts):
    file = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(raw)) as old, zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as new:
        for name, content in ({name: old.read(name) for name in old.namelist()} | parts).items():
            new.writestr(name, content)
    return file.getvalue()


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "empty"),
        (" \n,,\n", "empty"),
        ("a,b\n", "no data below the names in row 1"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\1\0\0\0\1", "binary"),
        (b"PK\x03\x04 cut short", "damaged"),
        ("a,b,c\n1,2,3\n\n4,5\n6,7,8\n", "Row 4 has 2 cells, but others have 3"),
        ("a,b,c\n1,2,3\n4,5,6,7\n6,7,8\n", "Row 3 has 4 cells, but others have 3"),
        ('a,b\n1,x\n2,"y\n3,z\n', "Row 3 opens a quote"),
    ],
)
def test_a_file_that_allows_no_preview_is_refused(read, content, message):
    with pytest.raises(InputError, match=message) as error:
        read(content)
    assert error.value.field == "file"


@pytest.mark.parametrize(
    ("text", "corrections", "message"),
    [
        ("x,kind\n1.5,cat\n2.5,Cat\n", {}, "kind has only one class, “Cat”"),
        ("x,label\n1.5,1\n2.5,1\n", {}, "label has only one class, “1”"),
        ("x,y\n1,a\n2,a\nNA,b\n", {}, "y has only one class"),
        ("x,y\ntwo,a\n1,b\n3,a\n", {}, "Row 2, x: “two” is not a number"),
        ("x,y\n1,a\n1_2,b\n3,a\n", {}, "Row 3, x: “1_2” is not a number"),
        ("x,y\n1,a\n1e999,b\n3,a\n", {}, "Row 3, x: “1e999” is not a number"),
        ("x;y\n1,5;a\n2,5;b\n3.5;a\n", {}, "Row 4, x: “3.5” is not a number"),
        ("x\ty\n950\ta\n1,200\tb\n", {}, "Row 3, x: “1,200” could be 1200 or"),
        ("x;y\n950;a\n1.200;b\n", {}, "Row 3, x: “1.200” could be 1200 or"),
        ("x,y\n5,a\n5,b\n", {}, "No column can serve as an input"),
        ("x,y\n1,\n,a\n2,\n,b\n", {}, "Every row has a gap"),
        ("x,s,y\n1,train,a\n2,later,b\n", {"roles": {"s": "split"}}, "Row 3, s: “later” is neither"),
        ("x,s,y\n1,test,a\n2,test,b\n", {"roles": {"s": "split"}}, "s leaves no row to train on"),
        pytest.param(
            "x,y\n" + "".join(f"{n},{n % 2}\n" for n in range(1100)),
            {"types": {"x": "category"}},
            "x has 1,100 categories",
            id="too many categories",
        ),
    ],
)
def test_a_problem_leaves_a_preview_but_blocks_training(read, load, text, corrections, message):
    assert message in read(text, **corrections).problems[0].message
    with pytest.raises(InputError, match=message):
        load(text, **corrections)


@pytest.mark.parametrize(("decimal", "reason"), [(".", "950 to 1200"), (",", "1.2 to 950")])
def test_the_decimal_mark_settles_an_ambiguous_number(read, decimal, reason):
    table = read("x\ty\n950\ta\n1,200\tb\n", decimal=decimal)
    assert (table.columns[0].reason, table.problems) == (reason, [])


@pytest.mark.parametrize(("limit", "size"), [("ROWS", 3), ("COLUMNS", 2), ("CELLS", 6), ("UPLOAD_BYTES", 16)])
def test_each_limit_is_exact(read, monkeypatch, limit, size):
    text = "a,b\n1,2\n3,4\n5,6\n"
    monkeypatch.setattr(limits, limit, size)
    assert read(text).rows == 3
    monkeypatch.setattr(limits, limit, size - 1)
    with pytest.raises(TooLargeError):
        read(text)


@pytest.mark.parametrize("address", ["XFD1048576", "B900000", "ALL90000"])
def test_a_far_away_cell_is_refused_before_the_sheet_is_loaded(read, workbook, address):
    with pytest.raises(TooLargeError, match="as far out as"):
        read(workbook(Data={"A1": 1, address: 2}))


@pytest.mark.parametrize(
    "parts",
    [
        {"xl/padding.xml": " " * 200_000},
        {
            "xl/sharedStrings.xml": f"<sst><si><t>{'a' * 2000}</t></si></sst>",
            "xl/worksheets/sheet1.xml": '<c r="A1" t="s"><v>0</v></c>' * 100,
        },
    ],
    ids=["compressed", "shared text"],
)
def test_a_workbook_that_unpacks_to_far_more_is_refused(read, workbook, monkeypatch, parts):
    monkeypatch.setattr(limits, "UNPACKED_BYTES", 100_000)
    with pytest.raises(TooLargeError, match="unpacks"):
        read(with_parts(workbook(Data=[[1]]), parts))


NUMBERS = ["0", "1", "2", "-3.5", "1,5", "1.234", "1e308", "-1e308", "5e-324", "inf"]
WORDS = ["", " ", "NA", "a", "B", "id", "y", "train", "test", "Total", "#", '"', "\0", "€", "ß"]
CELLS = st.sampled_from(NUMBERS + WORDS)
TABLES = st.builds(
    lambda rows, separator: "\n".join(map(separator.join, rows)).encode(),
    st.integers(1, 4).flatmap(lambda n: st.lists(st.lists(CELLS, min_size=n, max_size=n), max_size=14)),
    st.sampled_from(",;\t"),
)


@seeded
@given(raw=st.binary() | st.text().map(str.encode) | TABLES, header=st.none() | st.integers(0, 3))
def test_any_bytes_give_usable_patterns_or_an_input_error(load, raw, header):
    with suppress(InputError):
        data = load(raw, test_share=0.25, header=header)
        assert data.inputs.size > 0
        for array in (data.inputs, data.targets):
            assert array.dtype == np.float64
            assert array.flags.c_contiguous
            assert (np.abs(array) <= limits.VALUE).all()


@pytest.fixture(scope="module")
def small_workbook(workbook):
    return workbook(Data=[["x", "y"], [1, "a"], [2, "b"]])


@seeded
@given(place=st.integers(0, 10_000), byte=st.integers(0, 255))
def test_a_damaged_workbook_raises_only_input_errors(read, small_workbook, place, byte):
    raw = bytearray(small_workbook)
    raw[place % len(raw)] = byte
    with suppress(InputError):
        read(bytes(raw))
