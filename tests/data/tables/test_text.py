"""Text tables as people save them."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from svmstudio.base import InputError
from svmstudio.data.columns.choice import choose
from svmstudio.data.columns.selecting import select
from svmstudio.data.tables.decoding import decode
from svmstudio.data.tables.reading import read_pasted
from tests.support.saving import cells, names

ROWS = [["1.5", "-2", "a"], ["3", "4.25", "b"], ["5.5", "6", "a"], ["7.5", "8", "b"]]
BODY = "1.5,-2,a\n3,4.25,b\n5.5,6,a\n7.5,8,b\n"
CLEAN = "u,v,kind\n" + BODY
SPACED = CLEAN.replace(",", " ")

SAME = {
    "title": "My data\n\n" + CLEAN,
    "padded title": "My data,,\n,,\n" + CLEAN,
    "title with commas": "Plots, soils, crops\n" + CLEAN,
    "title with a number": "Survey of 2019\n" + SPACED,
    "title with an open quote": '# a 5" disk\n' + CLEAN,
    "export details": "Rows:,4\nBy:,me\n\n" + CLEAN,
    "padded export details": "Rows:,4,\nYear:,2020,\n" + CLEAN,
    "group names": "size,,group\n" + CLEAN,
    "units": "u,v,kind\ncm,kg,\n" + BODY,
    "bracketed units": "u,v,kind\n(N),(Pa),(type)\n" + BODY,
    "comments": "# a, b\n% c\n// d\n" + CLEAN.replace("3,", "# later\n3,"),
    "commented header": "# " + SPACED,
    "trailing comments": SPACED.replace(" a\n", " a  # checked twice\n"),
    "blank rows": CLEAN.replace("\n", "\n \n,,\n"),
    "footer": CLEAN + "\nSource: a survey\n",
    "spaced footer": SPACED + "Four rows in all were measured\n",
    "totals": CLEAN + "Total,16.25,\n",
    "joined files": CLEAN.replace("5.5", "u,v,kind\n5.5"),
    "trailing separators": CLEAN.replace("\n", ",\n"),
    "trailing separators on the data": "u,v,kind\n" + BODY.replace("\n", ",\n"),
    "leading empty column": "".join(f",{line}\n" for line in CLEAN.split()),
    "stray spaces": CLEAN.replace(",", " , "),
    "space after commas": CLEAN.replace(",", ", "),
    "single quotes": CLEAN.replace(",a", ",'a'"),
    "separator hint": "sep=:\n" + CLEAN.replace(",", ":"),
    "whole lines quoted": "".join(f'"{line}"\n' for line in CLEAN.split()),
    "tabs and spaces": SPACED.replace(" a", "\ta").replace(" b", "\tb"),
    "doubled tabs": CLEAN.replace(",", "\t").replace("3\t", "3\t\t"),
    "markdown": "".join(
        f"| {line.replace(',', ' | ')} |\n" for line in ["u,v,kind", "---,---,---", *BODY.split()]
    ),
    "true minus": CLEAN.replace("-", "−"),
    "end of file mark": CLEAN + "\x1a",
}


@pytest.mark.parametrize("text", SAME.values(), ids=SAME)
def test_an_untidy_file_reads_as_the_clean_one(read, text):
    table = read(text)
    assert (names(table), cells(table)) == (["u", "v", "kind"], ROWS)


@pytest.mark.parametrize(
    "top", ["", "My data\n", "My data,,\n", "# first, second\n", "In May, by me\n\n"]
)
def test_the_first_row_is_kept_when_there_is_no_header(read, top):
    table = read(top + BODY)
    assert (table.has_header, cells(table)) == (False, ROWS)


@pytest.mark.parametrize("first", ["NA,NA,a", ",,a", "?,2,a", "oops,2.5,a"])
def test_a_first_row_with_gaps_is_not_a_header(read, first):
    table = read(f"{first}\n{BODY}")
    assert (table.has_header, len(table)) == (False, 5)


@pytest.mark.parametrize("header", ["0,1,2", "1,2,3", "0,1,label", "2019,2020,kind", "x,2020,kind"])
def test_names_may_be_numbers(read, header):
    table = read(header + "\n" + "".join(f"{i}.5,{i}.25,{i % 2}\n" for i in range(30)))
    assert (names(table), len(table)) == (header.split(","), 30)


def test_a_first_row_that_happens_to_count_is_data(read):
    assert len(read("0,1,2\n3,1,0\n2,2,1\n5,0,2\n1,4,1\n0,3,0\n")) == 6


@pytest.mark.parametrize("header", ["u,v", '"",u,v', "u,v,"])
def test_row_names_from_r_do_not_shift_the_columns(read, header):
    table = read(header + "\n" + "".join(f'"{i}",{i}.5,{9 - i}\n' for i in range(1, 7)))
    assert names(table)[1:] == ["u", "v"]
    assert [column.is_id for column in table.columns] == [True, False, False]


def test_aligned_cells_may_hold_spaces_or_be_blank(read):
    table = read(
        "leaf length   width   kind\n"
        "        1.5     2.5   oak tree\n"
        "        2.5     3.5   elm\n"
        "        3.5           elm\n"
        "        4.5     5.5   oak tree\n"
    )
    assert names(table) == ["leaf length", "width", "kind"]
    assert cells(table)[2:] == [["3.5", "", "elm"], ["4.5", "5.5", "oak tree"]]


@pytest.mark.parametrize("separator", ["\t", ",", ";"])
def test_a_number_inside_a_label_is_not_a_column(read, separator):
    table = read("1,2,class 1\n3,4,class 2\n5,6,class 1\n".replace(",", separator))
    assert cells(table)[0] == ["1", "2", "class 1"]


def test_a_short_spaced_row_is_skipped_rather_than_shifted(read):
    table = read("1 2 3\n4 5 6\n7 9\n1 2 4\n")
    assert cells(table)[2] == ["", "", ""]
    assert "line 3" in table.notes[0]


@pytest.mark.parametrize(
    ("column", "values"),
    [
        (["1,5", "2", "-3,25e1"], [1.5, 2, -32.5]),
        (["1,234.5", "2,000", "3"], [1234.5, 2000, 3]),
        (["1.234,5", "2.000", "3"], [1234.5, 2000, 3]),
        (["1 234,5", "2\xa0000", "3"], [1234.5, 2000, 3]),
        (["1,234,567", "2,500", "1,00,000"], [1234567, 2500, 100000]),
        (["0,125", "1,250", "3"], [0.125, 1.25, 3]),
        (["1.5", "2,5", "3"], [1.5, 2.5, 3]),
        (["$1.50", "-$2", "3 €"], [1.5, -2, 3]),
        (["7%", "12.5 %", "100%"], [0.07, 0.125, 1]),
        (["(1.5)", "2-", "1.0D+02"], [-1.5, -2, 100]),
    ],
)
def test_spellings_of_numbers(read, column, values):
    table = read("u\tv\n" + "".join(f"{cell}\t1\n" for cell in column))
    assert table.columns[0].numbers.tolist() == values


def test_an_ambiguous_number_is_refused_only_where_it_is_used(read):
    table = read("u\tv\tw\n1,234\t1\t2\n5,678\t3\t4\n")
    assert len(select(table, choose(table, "v", "w")).data) == 2
    with pytest.raises(InputError, match="'1,234' is ambiguous"):
        select(table, choose(table, "u", "w"))


@pytest.mark.parametrize(
    ("text", "value"), [("1,234\t0,5\n", "1.234"), ("1,234\t0.5\n", "1234"), ("1,234;5\n", "1.234")]
)
def test_the_rest_of_the_file_settles_an_ambiguous_number_and_says_so(read, text, value):
    table = read(text * 3)
    assert table.cell(0, 0) == value
    assert table.columns[0].notes == (f"In column 1, '1,234' was read as {value}.",)


@pytest.mark.parametrize(
    ("encoding", "words"),
    [
        ("cp1252", ["Größe", "Länge", "Qualité", "été", "naïf"]),
        ("cp1252", ["T (°C)", "m²", "kind", "oak", "elm"]),
        ("cp1250", ["Długość", "Szerokość", "Gałąź", "dąb", "wiąz"]),
        ("mac_roman", ["Größe", "Länge", "Qualität", "süß", "sauer"]),
        ("cp1251", ["Длина", "Ширина", "Класс", "первый", "второй"]),
        ("cp1253", ["μήκος", "πλάτος", "είδος", "πρώτο", "δεύτερο"]),
        ("gbk", ["长度", "宽度", "种类", "是", "否"]),
        ("cp932", ["長さ", "幅", "種類", "はい", "いいえ"]),
        ("cp949", ["길이", "너비", "종류", "사과", "포도"]),
        ("big5", ["長度", "寬度", "種類", "是", "否"]),
    ],
)
def test_legacy_encodings(read, encoding, words):
    """Any detector errs on so few words, so the guess is named and can be overruled."""
    content = "{},{},{}\n1,2,{}\n3,4,{}\n".format(*words).encode(encoding)
    guessed, table = read(content), read(content, encoding=encoding)
    assert "not in UTF-8" in guessed.encoding_note and guessed.encoding in guessed.encoding_note
    assert names(guessed)[0] == content.decode(guessed.encoding).partition(",")[0]
    assert [*names(table), table.cell(0, 2), table.cell(1, 2)] == words


@pytest.mark.parametrize(
    ("encoding", "header"),
    [
        ("cp1252", "größe,höhe,art"),
        ("cp1252", "længde,højde,art"),
        ("cp1252", "altura,peso,espécie"),
        ("cp1250", "délka,šířka,třída"),
        ("cp1251", "длина,ширина,класс"),
    ],
)
def test_a_small_table_in_a_windows_code_page_is_detected(read, encoding, header):
    assert names(read(f"{header}\n0,0,a\n1,1,b\n".encode(encoding))) == header.split(",")


@pytest.mark.parametrize("separator", ["\t", ";", "|"])
@pytest.mark.parametrize("label_first", [True, False])
def test_commas_and_numbers_in_prose_are_not_columns(read, separator, label_first):
    prose = ["call 555, or 12, now", "see you at 5, then", "win 100, today", "fine", "yes, 2, 3, 4"]
    rows = [[kind, text][:: 1 if label_first else -1] for text in prose for kind in ("ham", "spam")]
    assert cells(read("\n".join(map(separator.join, [["u", "v"], *rows])))) == rows


def test_a_lone_quotation_mark_between_tabs_is_text(read):
    rows = [["ham", '"Be quick', "1"], ["spam", 'a 5" disk', "2"], ["ham", '"Later', "3"]]
    assert cells(read("\n".join(map("\t".join, rows)))) == rows


@pytest.mark.parametrize(
    "error", ["#SPILL!", "#CALC!", "#FIELD!", "#ERROR!", "#N/A", "#WERT!", "#¡VALOR!", "Err:502"]
)
def test_a_failed_formula_is_a_missing_value(read, error):
    table = read(f"{CLEAN}{error},1,a\n2,3,{error}\n")
    assert cells(table) == [*ROWS, ["", "1", "a"], ["2", "3", ""]]


def test_a_chinese_table_is_detected(read):
    rows = ["编号,密度,含糖率,好瓜", "1,0.697,0.46,是", "2,0.243,0.267,否", "3,0.403,0.237,是"]
    assert names(read("\n".join(rows).encode("gb18030"))) == ["编号", "密度", "含糖率", "好瓜"]


@given(st.text(st.characters(categories=("L", "N", "S")), min_size=1) | st.just("+AGEAYgBj-"))
def test_utf_8_is_never_taken_for_anything_else(word):
    decoded = decode(f"u,v,kind\n1,2,{word}\n".encode())
    assert (decoded.text, decoded.note) == (f"u,v,kind\n1,2,{word}\n", "")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "empty"),
        ("u,v,kind\n", "no rows"),
        (CLEAN.replace("5.5", "5,5"), "Line 4 has 4 cells"),
        (CLEAN.replace("6,a", '6,"a'), "Line 4 opens a quotation mark"),
        (CLEAN.replace(",a", ',"a'), "Line 2 opens a quotation mark"),
        ("u,v,kind\n1,5,2,5,a\n3,5,4,5,b\n", "decimal commas"),
        ("u,kind\n1,5,a\n1,7,b\n3,5,b\n", "decimal commas"),
        (CLEAN.replace("6", "\0"), "Line 4 contains a NUL"),
        ("<!DOCTYPE html><html></html>", "web page"),
        ('{"x": 1}', "JSON"),
    ],
)
def test_refusals_name_the_cause(read, text, cause):
    with pytest.raises(InputError, match=cause):
        read(text)


def test_a_table_pasted_from_a_spreadsheet():
    table = read_pasted('u\tv\tnote\r\n1,5\t\t"two\nlines"\r\n2\t3,5\tplain\r\n')
    assert cells(table) == [["1.5", "", "two lines"], ["2", "3.5", "plain"]]


def test_a_line_break_in_the_middle_cell_is_not_taken_for_an_open_quotation_mark(read):
    table = read('length,"width\n(cm)",kind\n1,2,a\n3,4,"b"\n5,6,a\n')
    assert [" ".join(each.name.split()) for each in table.columns] == [
        "length",
        "width (cm)",
        "kind",
    ]
    assert table.columns[1].numbers.tolist() == [2, 4, 6]
