import pytest

from svmstudio.data.tables.reading import read_table


@pytest.fixture
def read(tmp_path):
    """Reads content from a file whose name gives no hint of its format."""

    def read(content, sheet=None, encoding=None, every_row=False):
        path = tmp_path / "data"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_table(path, sheet, encoding, every_row=every_row)

    return read
