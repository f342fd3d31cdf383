"""Reads a user's table. Bytes become a grid of cells, then typed columns with roles, then a Dataset."""

from app.data.tables.column import TableColumn
from app.data.tables.encoding import default_test_share, to_dataset
from app.data.tables.reading import Reading
from app.data.tables.table import Table, read_table

__all__ = ["Reading", "Table", "TableColumn", "default_test_share", "read_table", "to_dataset"]
