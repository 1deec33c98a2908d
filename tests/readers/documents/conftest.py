import io
import textwrap

import pypdfium2
import pytest
import typst

from nexus.readers.documents import read_document


@pytest.fixture
def read_text():
    def read(text, name="file.md"):
        return read_document(textwrap.dedent(text).lstrip("\n").encode(), name)

    return read


@pytest.fixture
def typeset(tmp_path):
    def make(source):
        (tmp_path / "file.typ").write_text(source, encoding="utf-8")
        return typst.compile(str(tmp_path / "file.typ"), ignore_system_fonts=True)

    return make


@pytest.fixture
def read_pdf(typeset):
    return lambda source: read_document(typeset(source), "file.pdf")


@pytest.fixture
def photograph(typeset):
    """The first page of a typeset source, as a picture."""

    def take(source, scale=2):
        with pypdfium2.PdfDocument(io.BytesIO(typeset(source))) as document:
            return document[0].render(scale=scale).to_pil().convert("L")

    return take
