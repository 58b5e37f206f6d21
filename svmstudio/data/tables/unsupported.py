"""Name the kinds of file that cannot be read, so that none is called damaged."""

import re

from svmstudio.base import InputError

_EXPORT = "Export the table as CSV from the program that made it"
_UNPACK = "Unpack it, and open the data file inside"
_FILES = (
    (
        rb"RD[XAB][23]\n|[XB]\n\0\0\0[\x02\x03]|A\n[23]\n\d{6}\n",
        "an R data file",
        "In R, save the table with write.csv",
    ),
    (
        rb"\xd0\xcf\x11\xe0",
        "a password-protected workbook, or another kind of Office file",
        "Save it as .xlsx or CSV, without a password",
    ),
    (rb"PAR1[\0-\x1f]", "a Parquet file", "In pandas, save the table with to_csv"),
    (rb"ARROW1\0|FEA1\0", "a Feather or Arrow file", "In pandas, save the table with to_csv"),
    (rb"\x89HDF|\x0e\x03\x13\x01", "an HDF file", _EXPORT),
    (rb"CDF[\x01\x02\x05]", "a NetCDF file", _EXPORT),
    (rb"\$FL[23]@", "an SPSS file", _EXPORT),
    (rb"<stata_dta>|[\x69-\x73][\x01\x02]\x01\0", "a Stata file", _EXPORT),
    (rb"\0{12}\xc2\xea\x81\x60|HEADER RECORD\*{7}", "a SAS file", _EXPORT),
    (rb"SQLite format 3\0", "an SQLite database", _EXPORT),
    (rb"\0\x01\0\0Standard (Jet|ACE)", "an Access database", _EXPORT),
    (rb"Obj\x01", "an Avro file", _EXPORT),
    (rb"\x80[\x02-\x05]", "a Python pickle, which could run code", "Save the table as CSV or .npz"),
    (rb"\xac\xed\0\x05", "a Java object, such as a Weka model", "Save the table as ARFF or CSV"),
    (rb"7z\xbc\xaf", "a 7-Zip archive", _UNPACK),
    (rb"Rar!\x1a", "a RAR archive", _UNPACK),
    (rb"(?s).{257}ustar(\0| +\0)", "a tar archive", _UNPACK),
    (rb"\x28\xb5\x2f\xfd|\x04\x22\x4d\x18|\x1f\x9d", "compressed with zstd, LZ4 or LZW", _UNPACK),
    (rb"%PDF-", "a PDF document", "Copy its table to a spreadsheet, and save that as CSV"),
    (rb"\{\\rtf", "a rich text document", "Save it as plain text"),
    (
        rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*",
        "a picture",
        "Choose a table of numbers, such as a CSV file",
    ),
    (rb"PK\x03\x04", "an archive or a document", "Unpack it, or save the table as .xlsx or CSV"),
)
_TEXTS = (
    (r"<(?i:!doctype|html|\?xml|svg|table)", "a web page or XML", "Download the raw data file"),
    (r"version https://git-lfs", "a Git LFS pointer", "Download the file that it points to"),
    (
        r'(```|//|/\*).*\s+(\[\s*[\[{]|\{\s*")',
        "JSON below a comment or a code fence",
        "Remove everything around the JSON",
    ),
    (r"svm_type \w", "a LIBSVM model", "Choose the data that it was trained on"),
    (r"# Created by Octave", "in Octave's text format", "Save it again with save -v7"),
    (r"%%MatrixMarket", "in Matrix Market format", "Save it as CSV, or in LIBSVM's format"),
)


def refuse_unsupported_file(content: bytes) -> None:
    for signature, kind, remedy in _FILES:
        if re.match(signature, content):
            raise InputError(f"It is {kind}. {remedy}.")


def refuse_unsupported_text(text: str) -> None:
    for signature, kind, remedy in _TEXTS:
        if re.match(signature, text[:1000].lstrip("\ufeff \t\r\n")):
            raise InputError(f"It is {kind}, not a table that can be read. {remedy}.")
