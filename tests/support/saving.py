"""Writes small tables as other programs do, and lays out what was read."""

import csv
import io
import zipfile

import numpy as np
import openpyxl
import scipy.io


def names(table):
    return [column.name for column in table.columns]


def cells(table):
    return [[table.cell(r, c) for c in range(len(table.columns))] for r in range(len(table))]


def delimited(rows, separator=",", quoting=csv.QUOTE_MINIMAL):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, quoting=quoting, lineterminator="\n").writerows(rows)
    return text.getvalue()


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        page = book.create_sheet(name)
        for row in rows:
            page.append(row)
    return _saved(book.save)


def zipped(members):
    def save(file):
        with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, content in members.items():
                archive.writestr(name, content)

    return _saved(save)


def matlab(variables, **options):
    return _saved(lambda file: scipy.io.savemat(file, variables, **options))


def npy(array):
    return _saved(lambda file: np.save(file, array))


def npz(*unnamed, **arrays):
    return _saved(lambda file: np.savez_compressed(file, *unnamed, **arrays))


def _saved(save):
    file = io.BytesIO()
    save(file)
    return file.getvalue()
