"""Has PyIceberg and Polars read random Iceberg tables, and the mirrors of the others.

read_iceberg.py FOLDER FORMAT...
"""

import sys

import polars as pl
import pyarrow as pa
from pyiceberg import expressions
from pyiceberg.catalog import load_catalog
from pyiceberg.table import Table as IcebergTable
from random_tables import Filter, Polars, Table, check

TESTS = {"null": expressions.IsNull, "not null": expressions.NotNull, "nan": expressions.IsNaN}
COMPARISONS = {
    "=": expressions.EqualTo,
    "<=": expressions.LessThanOrEqual,
    ">=": expressions.GreaterThanOrEqual,
}


class PyIceberg:
    ranks_nan = False

    def __init__(self, table: IcebergTable) -> None:
        self.table = table

    def whole(self) -> pa.Table:
        return self.table.scan().to_arrow()

    def ids(self, where: Filter) -> list[int]:
        test = (
            TESTS[where.operator](where.column)
            if where.operator in TESTS
            else COMPARISONS[where.operator](where.column, where.operand.as_py())
        )
        return list(self.table.scan(test, ("id", where.column)).to_arrow()["id"].to_pylist())


def main(folder: str, formats: list[str]) -> None:
    catalog = load_catalog("main")

    def load(table: Table) -> IcebergTable:
        return catalog.load_table(("default", table["name"]))

    check(
        folder,
        set(formats),
        {
            "pyiceberg": lambda table: PyIceberg(load(table)),
            "polars-iceberg": lambda table: Polars(pl.scan_iceberg(load(table))),
        },
    )


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2:])
