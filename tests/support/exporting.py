"""Exports a picture through the window's dialog, and reads a PDF back."""

from pypdf import PdfReader
from PySide6.QtWidgets import QDialog


def text_of(pdf):
    return " ".join(word for page in PdfReader(pdf).pages for word in page.extract_text().split())


def export(app, path, form, picture="Main plot", size=None, wait=True):
    app.key("Ctrl+E")
    app.find("Picture").setCurrentText(picture)
    assert app.find("Picture").currentText() == picture
    app.find("Format").setCurrentText(form)
    for name, side in zip(("Width", "Height"), size or (), strict=False):
        app.find(name).setValue(side)
    app.until(app.window.findChild(QDialog).isActiveWindow)
    app.key("Return")
    app.answer(path)
    if wait:
        app.until(lambda: f"Saved {path.name}" in app.status)
