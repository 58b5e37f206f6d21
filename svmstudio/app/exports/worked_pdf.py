"""Lay out a worked solution as a PDF."""

from collections.abc import Mapping

from svmstudio.app.exports.pdf_pages import PdfPages, page_html
from svmstudio.base import shortened
from svmstudio.scene.document.scene import Scene
from svmstudio.svm.exact.page import Page


def formulas_of(page: Page) -> list[str]:
    formulas: dict[str, str] = {}
    page_html(page, formulas.setdefault)
    return list(formulas)


def worked_pdf(scene: Scene, page: Page, drawings: Mapping[str, str]) -> bytes:
    title = "Worked solution" + f": {shortened(scene.title, 80)}" * bool(scene.title)
    with PdfPages(title) as pages:
        pages.start_part(title)
        pages.add_page(page, drawings)
    return pages.content
