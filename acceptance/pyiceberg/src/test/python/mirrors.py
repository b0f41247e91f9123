"""Has Tarn or delta-rs write tables, and reads their mirrors with PyIceberg and Polars.

mirrors.py own delta|mapped|paimon | foreign PYTHON
"""

import os
import subprocess
import sys
from collections.abc import Callable
from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal
from hashlib import sha512
from pathlib import Path
from typing import Any

import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
from pyiceberg.catalog import Catalog, load_catalog
from pyiceberg.exceptions import RESTError
from pyiceberg.table import Table

Row = dict[str, Any]
START = datetime(2030, 1, 2, tzinfo=UTC)
BULK_ROWS = 20_000
COLUMNS = (
    "id LONG NOT NULL, n INT, p DOUBLE, tiny BYTE, size INT, ratio FLOAT, price DECIMAL(9,2),"
    " weight INT, day DATE, note STRING, tags ARRAY<INT>, item STRUCT<n: INT, texts: ARRAY<STRING>>,"
    " sizes MAP<STRING, INT>, at "
)
FILTERS: list[tuple[str, pl.Expr, Callable[[Row], bool]]] = [
    ("id >= 0", pl.col("id") >= 0, lambda row: True),
    ("n = 0", pl.col("n") == 0, lambda row: row["n"] == 0),
    ("n is null", pl.col("n").is_null(), lambda row: row["n"] is None),
    ("p = 9.9", pl.col("p") == 9.9, lambda row: row["p"] == 9.9),
    ("size = 5", pl.col("size") == 5, lambda row: row["size"] == 5),
    ("ratio < 1.0", pl.col("ratio") < 1.0, lambda row: row["ratio"] < 1),
    (
        "at > '2030-01-02T00:00:00.004+00:00'",
        pl.col("at") > START + timedelta(milliseconds=4),
        lambda row: row["id"] > 4,
    ),
]


def tarn(*words: str) -> None:
    subprocess.run(["tarn", "table", *words], check=True, stdout=sys.stderr)


def row(key: int) -> Row:
    return {
        "id": key,
        "n": [0, None, 7][key % 3],
        "p": [9.9, 0.0][key % 2],
        "tiny": key % 100,
        "size": key,
        "ratio": key / 4,
        "price": Decimal(key - 3).scaleb(-2),
        "weight": key,
        "day": date(2030, 1, 1) + timedelta(days=key % 9),
        "note": sha512(str(key).encode()).hexdigest(),
        "tags": [key, None] if key % 5 else None,
        "item": {"n": key, "texts": ["é"]} if key % 4 else None,
        "sizes": [("k", key)] if key % 7 else [],
        "at": START + timedelta(milliseconds=key),
    }


def parquet(rows: list[Row]) -> str:
    columns = {name: [each[name] for each in rows] for name in rows[0]}
    sizes = pa.array(columns["sizes"], pa.map_(pa.string(), pa.int32()))
    pq.write_table(pa.table({**columns, "sizes": sizes}), "rows.parquet")
    return "rows.parquet"


def comparable(rows: list[Row]) -> list[Row]:
    """Polars gives a map as a list of structs, or as a dictionary."""
    for each in rows:
        pairs = each["sizes"].items() if isinstance(each["sizes"], dict) else each["sizes"]
        each["sizes"] = [tuple(pair.values()) if isinstance(pair, dict) else pair for pair in pairs]
    return sorted(rows, key=lambda each: each["id"])


def report(label: str, found: list[Row], wanted: list[Row]) -> None:
    pairs = zip(comparable(found), wanted, strict=False)
    difference = next((pair for pair in pairs if pair[0] != pair[1]), (len(found), len(wanted)))
    print(label, "same" if found and difference[0] == difference[1] else difference)


def compare(table: Table, rows: list[Row]) -> None:
    for text, expression, test in FILTERS:
        wanted = [each for each in rows if test(each)]
        report(f"PyIceberg {text}", table.scan(row_filter=text).to_arrow().to_pylist(), wanted)
        frame = pl.scan_iceberg(table).filter(expression).collect()
        report(f"Polars {text}", frame.to_dicts(), wanted)


def own(catalog: Catalog, kind: str) -> None:
    """Writes row by row and in bulk, changes the columns, and writes again."""
    name = "main.default.t"
    columns = COLUMNS + "TIMESTAMP" + ("(3), clock TIME(3)" if kind == "paimon" else "")
    more: Row = {"clock": time(1, 2, 3, 4000)} if kind == "paimon" else {}
    if kind == "mapped":
        columns, more = columns + ", `order id` INT", {"order id": 1}
    first = [row(key) | more for key in range(12)]
    bulk = [row(key) | more for key in range(12, BULK_ROWS)]
    layout = ["--partition_by", "n,p", "--format", "PAIMON" if kind == "paimon" else "DELTA"]
    tarn("create", name, "--columns", columns, *layout, "--from", parquet(first))
    snapshot = catalog.load_table("default.t").metadata.current_snapshot_id
    tarn("write", name, "--from", parquet(bulk))
    table = catalog.load_table("default.t")
    compare(table, first + bulk)
    # Polars 1.44 cannot go back across a change of type, in any Iceberg table.
    report("Polars first", pl.scan_iceberg(table, snapshot_id=snapshot).collect().to_dicts(), first)

    wider = ["size LONG", "ratio DOUBLE", "price DECIMAL(20,2)", "item.n LONG", "tags.element LONG"]
    changes = [word for column in wider for word in ("--retype_column", column)]
    tarn("alter", name, *changes, "--add_column", "extra STRING AFTER id")
    last = [row(BULK_ROWS) | more | {"extra": "new"}]
    tarn("write", name, "--from", parquet(last))
    rows = [each | {"extra": None} for each in first + bulk] + last
    table = catalog.load_table("default.t")
    compare(table, rows)
    report("PyIceberg first", table.scan(snapshot_id=snapshot).to_arrow().to_pylist(), first)

    tarn("alter", name, "--retype_column", "weight DOUBLE", "--rename_column", "extra=other")
    for each in rows:
        each["other"] = each.pop("extra")
    table = catalog.load_table("default.t")
    report("PyIceberg retyped", table.scan().to_arrow().to_pylist(), rows)
    report("Polars retyped", pl.scan_iceberg(table).collect().to_dicts(), rows)


def foreign(catalog: Catalog, python: str) -> None:
    """The files of delta-rs have no field ids, and lack the partition columns."""
    write = """import deltalake, pyarrow
rows = pyarrow.table({"id": [1, 2], "flag": [False, True], "n": [0, None], "p": [9.9, 1.0]})
for column in ("flag", "n", "p"):
    deltalake.write_deltalake(column, rows, partition_by=[column])"""
    subprocess.run([python, "-c", write], check=True)
    for column in ("flag", "n", "p"):
        tarn("create", f"main.default.{column}", "--storage_location", str(Path(column).resolve()))
        try:
            table = catalog.load_table(f"default.{column}")
            print(sorted(table.scan().to_arrow()[column].to_pylist()))
            print(pl.scan_iceberg(table, reader_override="pyiceberg").collect()[column].sum())
            print(pl.scan_iceberg(table).collect().to_dicts())
        except (RESTError, pl.exceptions.PolarsError) as failure:
            print(str(failure).splitlines()[0])


def main(arguments: list[str]) -> None:
    # Were Tarn to give no address, this keeps the client from Amazon's.
    catalog = load_catalog("main", **{"s3.endpoint": os.environ["STORE"]})
    match arguments:
        case ["own", kind]:
            own(catalog, kind)
        case ["foreign", python]:
            foreign(catalog, python)
        case _:
            sys.exit(__doc__)


if __name__ == "__main__":
    main(sys.argv[1:])
