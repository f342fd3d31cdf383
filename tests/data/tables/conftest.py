import io

import openpyxl
import pytest

from app.data.tables import Reading, read_table, to_dataset


@pytest.fixture(scope="session")
def read():
    def read(content, **corrections):
        return read_table(content.encode() if isinstance(content, str) else content, Reading(**corrections))

    return read


@pytest.fixture(scope="session")
def load(read):
    def load(content, test_share=0.0, seed=0, **corrections):
        return to_dataset(read(content, **corrections), title="Mine", test_share=test_share, seed=seed)

    return load


@pytest.fixture(scope="session")
def workbook():
    def workbook(**sheets):
        """Each sheet is a list of rows, or a dictionary of values by address."""
        book = openpyxl.Workbook()
        book.remove(book.active)
        for name, content in sheets.items():
            sheet = book.create_sheet(name)
            for entry in content:
                if isinstance(content, dict):
                    sheet[entry] = content[entry]
                else:
                    sheet.append(entry)
        file = io.BytesIO()
        book.save(file)
        return file.getvalue()

    return workbook
