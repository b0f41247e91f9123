"""Has delta-rs and Polars read random Delta tables.

read_delta.py FOLDER
"""

import sys

import polars as pl
import pyarrow as pa
import pyarrow.compute as pc
from deltalake import DeltaTable, QueryBuilder
from pyarrow.fs import LocalFileSystem, SubTreeFileSystem
from random_tables import COMPARISONS, Filter, Polars, Table, check


class Dataset:
    """delta-rs gives PyArrow the files with their statistics."""

    ranks_nan = False

    def __init__(self, table: Table) -> None:
        # The default file system calls into Python from Arrow's threads, which can abort the exit.
        files = SubTreeFileSystem(table["location"].removeprefix("file://"), LocalFileSystem())
        self.dataset = DeltaTable(table["location"]).to_pyarrow_dataset(filesystem=files)

    def whole(self) -> pa.Table:
        return self.dataset.to_table()

    def ids(self, where: Filter) -> list[int]:
        column = pc.field(where.column)
        if where.operator in COMPARISONS:
            test = COMPARISONS[where.operator](column, where.operand)
        else:
            tests = {"null": column.is_null, "not null": column.is_valid, "nan": column.is_nan}
            test = tests[where.operator]()
        return list(self.dataset.to_table(["id"], test)["id"].to_pylist())


class Query:
    """delta-rs's own engine."""

    ranks_nan = True

    def __init__(self, table: Table) -> None:
        self.engine = QueryBuilder().register("t", DeltaTable(table["location"]))

    def whole(self) -> pa.Table:
        return pa.table(self.engine.execute("SELECT * FROM t").read_all())

    def ids(self, where: Filter) -> list[int]:
        column = f'"{where.column}"'
        if where.operator in COMPARISONS:
            test = f"{column} {where.operator} {literal(where.operand)}"
        else:
            test = (
                f"isnan({column})" if where.operator == "nan" else f"{column} IS {where.operator}"
            )
        found = self.engine.execute(f"SELECT id FROM t WHERE {test}").read_all()
        return list(pa.table(found)["id"].to_pylist())


def literal(operand: pa.Scalar) -> str:
    value, kind = operand.as_py(), operand.type
    if isinstance(value, bytes):
        return f"X'{value.hex()}'"
    if isinstance(value, str):
        return "'" + value.replace("'", "''") + "'"
    if pa.types.is_decimal(kind):
        return f"'{value:f}'::DECIMAL({kind.precision}, {kind.scale})"
    if pa.types.is_floating(kind):
        return f"'{value!r}'::{kind}"
    if pa.types.is_timestamp(kind):
        zone = 'Some("UTC")' if kind.tz else "None"
        return f"arrow_cast({operand.value}, 'Timestamp(Microsecond, {zone})')"
    return f"'{value.isoformat()}'" if pa.types.is_temporal(kind) else str(value)


if __name__ == "__main__":
    check(
        sys.argv[1],
        {"delta"},
        {
            "delta-rs": Query,
            "delta-rs-pyarrow": Dataset,
            "polars-delta": lambda table: Polars(pl.scan_delta(table["location"])),
        },
    )
