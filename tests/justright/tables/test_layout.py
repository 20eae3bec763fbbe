"""Detection of the separator, the header and the data rows."""

import pytest

from justright.tables.read_errors import ReadOptionError
from tests.justright.tables.utilities import CSV, read_content, to_lists


@pytest.mark.parametrize(
    ("content", "option", "expected"),
    [
        ("t,x\ns,m\n1,2\n3,4", {"header_row": 1}, {"t": [1, 3], "x": [2, 4]}),
        (
            "a,b,c\nAge,Pay,Sex\n1,2,f\n3,4,m",
            {"header_row": 1},
            {"a": [1, 3], "b": [2, 4], "c": [*"fm"]},
        ),
        ("By,me\nt,x\n1,2\n3,4", {"header_row": 2}, {"t": [1, 3], "x": [2, 4]}),
        ("a,2000\nb,35", {"header_row": 0}, {"column 1": ["a", "b"], "column 2": [2000, 35]}),
        ("dose,1,2,5\na,7,3,4", {"header_row": 1}, {"dose": ["a"], "1": [7], "2": [3], "5": [4]}),
        ("x\n1,5\n2,5", {"sep": ";"}, {"x": [1.5, 2.5]}),
        ("x,y\n1,2\n3,4,5\n6,7", {"skip_rows": [3]}, {"x": [1, 6], "y": [2, 7]}),
        ("x y\n1 2\n3\n6 7", {"skip_rows": [3]}, {"x": [1, 6], "y": [2, 7]}),
        ("x y\nAnn Lee 2\nBo 3\nCy 4", {"skip_rows": [2]}, {"x": ["Bo", "Cy"], "y": [3, 4]}),
    ],
)
def test_ambiguous_layout_error_names_resolving_option(content, option, expected):
    with pytest.raises(ReadOptionError, match=f"{next(iter(option))}="):
        read_content(content)
    assert to_lists(read_content(content, **option)) == expected


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("1,2\n3,4", {"column 1": [1, 3], "column 2": [2, 4]}),
        ("1,\n3,4\n5,6", {"column 1": [1, 3, 5], "column 2": [None, 4, 6]}),
        ("# by me\n1,2\n3,4", {"column 1": [1, 3], "column 2": [2, 4]}),
        ("a,?\nb,4\nc,6", {"column 1": ["a", "b", "c"], "column 2": [None, 4, 6]}),
        ("k,x\na,\nb,4\nc,", {"k": ["a", "b", "c"], "x": [None, 4, None]}),
        ("k,x\na,NA\nb,4\nc,5", {"k": ["a", "b", "c"], "x": [None, 4, 5]}),
        ("k,x\n*a,1\n*b,NA", {"k": ["*a", "*b"], "x": [1, None]}),
        ("k,x\na,1\n\nCy Lee,", {"k": ["a", "Cy Lee"], "x": [1, None]}),
        ("k,x\na,1\nb,4\nTotal,9", {"k": ["a", "b", "Total"], "x": [1, 4, 9]}),
        ("k,x\n#f00,1\n# 2,4", {"k": ["#f00", "# 2"], "x": [1, 4]}),
        ("k,2019,2020\na,1,2\nb,3,4", {"k": ["a", "b"], "2019": [1, 3], "2020": [2, 4]}),
        ("year,x\n2019,2020\n2020,5", {"year": [2019, 2020], "x": [2020, 5]}),
        (",x\n0,5\n1,6", {"column 1": [0, 1], "x": [5, 6]}),
        ('"x" "y"\n"a" 1 2\n"b" 3 4', {"column 1": ["a", "b"], "x": [1, 3], "y": [2, 4]}),
        ("x,x\n1,2", {"x": [1], "x (2)": [2]}),
        ("Na,K\n1,2\n3,4", {"Na": [1, 3], "K": [2, 4]}),
        ("a,b\nc,d\ne,f", {"a": ["c", "e"], "b": ["d", "f"]}),
        ("a,b\nc,b\na,d", {"column 1": ["a", "c", "a"], "column 2": ["b", "b", "d"]}),
        ("a,b\nYour town?,Your pet?\nc,d\ne,f", {"a": ["c", "e"], "b": ["d", "f"]}),
        ("q,a\nWho?,me\nWhy?,so", {"q": ["Who?", "Why?"], "a": ["me", "so"]}),
        ('k,x\n",",1\nb,2', {"k": [",", "b"], "x": [1, 2]}),
        ("t,x\nWho is it?,NA\nUp,8\nGo,7", {"t": ["Who is it?", "Up", "Go"], "x": [None, 8, 7]}),
        ("id,c\n,Response\n1,red\n2,tan", {"id": [1, 2], "c": ["red", "tan"]}),
        ("x\n1\n2", {"x": [1, 2]}),
        ("name\nAnn Lee\nBo Yu", {"name": ["Ann Lee", "Bo Yu"]}),
        ("the room\tx\nRoom 5\t1\nRoom 6\t2", {"the room": ["Room 5", "Room 6"], "x": [1, 2]}),
        ("tags,x\na;b,1\nc;d,2", {"tags": ["a;b", "c;d"], "x": [1, 2]}),
    ],
)
def test_data_rows_are_not_dropped_or_used_as_header(content, expected):
    assert to_lists(read_content(content)) == expected


def test_notes_list_every_dropped_row():
    table = read_content("My data\n" + CSV + "Total,2.25,2040\n")
    assert table.attrs["notes"] == [
        "Left out row 1: 'My data'.",
        "Left out row 6: 'Total | 2.25 | 2040'.",
        "Row 2 is taken as the column names. To change that, set header_row=.",
    ]
    assert read_content(CSV).attrs["notes"] == []
