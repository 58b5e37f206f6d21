"""Find in an Excel workbook's XML what openpyxl does not give while it streams."""

import io
import re
import zipfile
from collections.abc import Iterator
from posixpath import join, normpath, split

from defusedxml.ElementTree import fromstring

from svmstudio.data.tables.worksheets import Cell, Merge

_STRICT = b"http://purl.oclc.org/ooxml/"
_STRICT_NAMESPACE = re.compile(rb"""(?<==["'])""" + re.escape(_STRICT) + rb"(\w+)/")
_MERGE = re.compile(rb"""mergeCell\s+ref=["']([A-Z]{1,3})(\d+):[A-Z]{1,3}(\d+)""")
_FORMULA_TAG = re.compile(rb"[<:]f[\s>]")
_FORMULA_CELL = re.compile(
    rb"<(?:\w+:)?c\s([^>]*+)>\s*+<(?:\w+:)?f\b[^>]*+>(?:[^<]*+</(?:\w+:)?f>)?\s*+"
    rb"(?:<(?:\w+:)?(v|is)>([^<]*+))?"
)
_PLACE = re.compile(rb"""\br=["']([A-Z]{1,3})(\d+)""")
_TEXT_TYPE = re.compile(rb"""\bt=["']str""")


def as_transitional(content: bytes) -> bytes:
    """Give a Strict Open XML workbook the usual namespaces, which are all that openpyxl knows."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        if _STRICT not in archive.read(_workbook_part(archive)):
            return content
        with zipfile.ZipFile(copy := io.BytesIO(), "w") as converted:
            for name in archive.namelist():
                usual = rb"http://schemas.openxmlformats.org/\1/2006/"
                converted.writestr(name, _STRICT_NAMESPACE.sub(usual, archive.read(name)))
    return copy.getvalue()


def sheet_parts(archive: zipfile.ZipFile) -> dict[str, str]:
    """Return the name in the archive of each sheet's XML."""
    workbook = _workbook_part(archive)
    folder, name = split(workbook)
    links = fromstring(archive.read(join(folder, "_rels", f"{name}.rels")))
    targets = {link.get("Id"): link.get("Target", "") for link in links}
    return {
        sheet.get("name", ""): normpath(join(folder, targets[link])).lstrip("/")
        for sheet in fromstring(archive.read(workbook)).iterfind(".//{*}sheet")
        for key, link in sheet.attrib.items()
        if key.endswith("}id") and link in targets
    }


def _workbook_part(archive: zipfile.ZipFile) -> str:
    parts = fromstring(archive.read("[Content_Types].xml"))
    names = (p.get("PartName") for p in parts if p.get("ContentType", "").endswith(".main+xml"))
    return next(filter(None, names), "xl/workbook.xml").lstrip("/")


def awaits_calculation(archive: zipfile.ZipFile) -> bool:
    """Return whether the workbook asks to be calculated when it is opened."""
    settings = fromstring(archive.read(_workbook_part(archive))).find("{*}calcPr")
    return settings is not None and settings.get("fullCalcOnLoad") in ("1", "true")


def count_filled_rows(markup: bytes) -> int:
    """Count the rows that end in a value. Parsing a million of them would take minutes."""
    return markup.count(b"</v></c></row>") + markup.count(b"</is></c></row>")


def merges(markup: bytes) -> list[Merge]:
    return [
        Merge(int(first), int(last), _column_index(letters))
        for letters, first, last in _MERGE.findall(markup)
    ]


def uncalculated_cells(markup: bytes, awaiting: bool) -> Iterator[Cell]:
    """Yield the formulas that have no result.

    In a workbook that is `awaiting` calculation, XlsxWriter stores 0 as the result of every one.
    """
    formulas = _FORMULA_CELL.findall(markup) if _FORMULA_TAG.search(markup) else []
    are_stand_ins = awaiting and all(value == b"0" for _, _, value in formulas)
    for attributes, tag, value in formulas:
        has_result = value or tag == b"is" or _TEXT_TYPE.search(attributes)
        if (are_stand_ins or not has_result) and (place := _PLACE.search(attributes)):
            yield Cell(int(place[2]), _column_index(place[1]))


def _column_index(letters: bytes) -> int:
    from openpyxl.utils import column_index_from_string

    return int(column_index_from_string(letters.decode())) - 1
