"""Compares what a reader finds in RandomTablesTest's tables with what they must hold."""

import json
import math
import operator
import struct
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path
from typing import Any, Protocol

import polars as pl
import pyarrow as pa
from reader_bugs import Difference, known_bug

COMPARISONS = {"=": operator.eq, "<=": operator.le, ">=": operator.ge}

Table = dict[str, Any]


@dataclass
class Filter:
    column: str
    operator: str
    operand: pa.Scalar


class Reader(Protocol):
    # Whether NaN is above all numbers, as in SQL, or neither above nor below any.
    ranks_nan: bool

    def whole(self) -> pa.Table: ...

    def ids(self, where: Filter) -> list[int]: ...


class Polars:
    ranks_nan = True

    def __init__(self, frame: pl.LazyFrame) -> None:
        self.frame = frame

    def whole(self) -> pa.Table:
        return self.frame.collect().to_arrow()

    def ids(self, where: Filter) -> list[int]:
        column = pl.col(where.column)
        if where.operator in COMPARISONS:
            operand = pl.lit(where.operand.as_py(), self.frame.collect_schema()[where.column])
            test = COMPARISONS[where.operator](column, operand)
        else:
            tests = {"null": column.is_null, "not null": column.is_not_null, "nan": column.is_nan}
            test = tests[where.operator]()
        return list(self.frame.filter(test).collect()["id"])


def plain(value: pa.Scalar) -> object:
    """A value as ExpectedRows spells it."""
    kind = value.type
    if not value.is_valid:
        return None
    if isinstance(kind, pa.BaseExtensionType) or pa.types.is_dictionary(kind):
        return plain(value.value)
    if pa.types.is_struct(kind):
        return [plain(field) for field in value.values()]
    if pa.types.is_nested(kind):
        items: list[Any] = [plain(item) for item in value.values]
        entry = value.values.type
        # Polars has a map as a list of its entries.
        is_map = pa.types.is_struct(entry) and entry.names == ["key", "value"]
        return dict(items) if is_map else items
    if pa.types.is_temporal(kind):
        nanos = getattr(kind, "unit", None) == "ns"
        return str(value.value // 1000 if nanos else value.value)
    match value.as_py():
        case bool(flag):
            return str(flag).lower()
        case float(number):
            bits = struct.unpack("q", struct.pack("d", number))[0]
            return "NaN" if math.isnan(number) else str(bits)
        case Decimal() as number:
            return f"{number:f}"
        case bytes(data):
            return data.hex()
        case other:
            return str(other)


def differences(table: Table, reader: Reader) -> Iterator[Difference]:
    found = reader.whole()
    # PyArrow cannot sort a table that has views of text.
    order = found["id"].to_pylist()
    order = sorted(range(len(order)), key=order.__getitem__)
    assert found.column_names == [column["name"] for column in table["columns"]]
    assert sorted(found["id"].to_pylist()) == list(range(len(table["rows"])))
    for index, column in enumerate(table["columns"]):
        values = [row[index] for row in table["rows"]]
        stored = [found[column["name"]][row] for row in order]
        wrong = [(plain(ours), wanted) for ours, wanted in zip(stored, values, strict=True)]
        if wrong := [pair for pair in wrong if pair[0] != pair[1]]:
            yield Difference(column, wrong=wrong)
        for test in table["filters"]:
            if test["column"] == column["name"]:
                where = Filter(test["column"], test["operator"], stored[test["operand"]])
                wanted = set(test["ids"])
                if where.operator == ">=" and not reader.ranks_nan:
                    wanted = {row for row in wanted if values[row] != "NaN"}
                try:
                    passed = reader.ids(where)
                except Exception as failure:  # noqa: BLE001
                    yield Difference(column, where.operator, error=repr(failure))
                    continue
                assert len(passed) == len(set(passed))
                lost = [values[row] for row in wanted.difference(passed)]
                extra = [values[row] for row in set(passed) - wanted]
                if lost or extra:
                    yield Difference(column, where.operator, lost=lost, extra=extra)


def check(folder: str, formats: set[str], readers: dict[str, Callable[[Table], Reader]]) -> None:
    """Prints a line for each difference, and one for each table that a reader could read."""
    for path in sorted(Path(folder).glob("*.json")):
        table = json.loads(path.read_text())
        if table["format"] not in formats:
            continue
        for name, reader in readers.items():
            try:
                found = list(differences(table, reader(table)))
            except Exception as failure:  # noqa: BLE001
                found = [Difference({}, error=repr(failure))]
            for difference in found:
                bug = known_bug(name, table["format"], difference)
                print(
                    "known" if bug else "WRONG", name, table["name"], bug or f"{difference!r:.900}"
                )
            if all(difference.column for difference in found):
                print("read", name, table["name"])
