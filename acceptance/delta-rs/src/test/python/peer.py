"""delta-rs as a second reader and writer of the tables that DeltaRsIT makes.

    peer.py expected                  describe the rows of every-type.csv
    peer.py write TABLE [COLUMN...]   write those rows, partitioned by the columns
    peer.py files FOLDER [COLUMN...]  write them as plain Parquet files, with pyarrow
    peer.py read TABLE [ID]           describe a table, or only its rows above an id
    peer.py query TABLE               describe a table as delta-rs's own query engine reads it
    peer.py append TABLE ID           commit one row, adding a column `note` if there is none
    peer.py delete TABLE PREDICATE    delete rows, and write a checkpoint
    peer.py large FILE                write many rows as Parquet
    peer.py compare TABLE             say whether a table has those rows, whole and filtered

A description is a line for each column, and then one for each row in the order of `id`.
"""

import math
import sys
from datetime import UTC, date, datetime
from decimal import Decimal
from hashlib import sha512
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from deltalake import DeltaTable, QueryBuilder, write_deltalake
from pyarrow.fs import LocalFileSystem, SubTreeFileSystem

LARGE_ROWS = 20_000

# Stated apart from the CSV file, so that a fault in Tarn's parsing cannot cancel itself out.
COLUMNS: dict[str, tuple[pa.DataType, object, object]] = {
    "boolean": (pa.bool_(), True, False),
    "byte": (pa.int8(), -(2**7), 2**7 - 1),
    "short": (pa.int16(), -(2**15), 2**15 - 1),
    "int": (pa.int32(), -(2**31), 2**31 - 1),
    "long": (pa.int64(), -(2**63), 2**63 - 1),
    "float": (pa.float32(), -1.5, math.inf),
    "double": (pa.float64(), -0.1, math.nan),
    "money": (pa.decimal128(10, 2), Decimal("-99999999.99"), Decimal("0.01")),
    "wide": (
        pa.decimal128(38, 18),
        Decimal("-12345678901234567890.123456789012345678"),
        Decimal("1e-18"),
    ),
    "date": (pa.date32(), date(1500, 3, 1), date(9999, 12, 31)),
    "zoned": (
        pa.timestamp("us", "UTC"),
        datetime(1969, 12, 31, 23, 59, 59, 999999, UTC),
        datetime(2030, 1, 2, 3, 4, 5, 6, UTC),
    ),
    "local": (
        pa.timestamp("us"),
        datetime.fromisoformat("1500-03-01T01:02:03"),
        datetime.fromisoformat("2030-01-02T03:04:05.000006"),
    ),
    "string": (pa.string(), 'a/b=c%20, "é😀"', "plain"),
    "binary": (pa.binary(), b"\x00\xff", b""),
    "array": (pa.list_(pa.field("element", pa.int32())), [1, None], []),
    "map": (pa.map_(pa.string(), pa.float64()), [("k", 1.25), ("none", None)], []),
    "struct": (
        pa.struct({"n": pa.int64(), "days": pa.list_(pa.field("element", pa.date32()))}),
        {"n": 1, "days": [date(2030, 1, 2)]},
        {"n": None, "days": None},
    ),
}


def every_type() -> pa.Table:
    columns = {
        name: pa.array([first, second, None], kind)
        for name, (kind, first, second) in COLUMNS.items()
    }
    return pa.table({"id": pa.array([1, 2, 3], pa.int32())} | columns)


def large() -> pa.Table:
    """Rows for LargeLoad."""
    ids = range(LARGE_ROWS)
    sizes = pa.map_(pa.string(), pa.int32())
    return pa.table(
        {
            "id": ids,
            "part": [["a", "b/c", None][n % 3] for n in ids],
            "price": pa.array([Decimal(n - 99).scaleb(-2) for n in ids], pa.decimal128(9, 2)),
            "at": pa.array([n * 1_000_001 for n in ids], pa.timestamp("us", "UTC")),
            "note": [sha512(str(n).encode()).hexdigest() for n in ids],
            "tags": [[n, None] if n % 5 else None for n in ids],
            "sizes": pa.array([[("k", n)] if n % 7 else [] for n in ids], sizes),
            "item": [{"n": n, "day": date(2030, 1, 2)} if n % 4 else None for n in ids],
        }
    )


def compare_large(path: str) -> None:
    last = datetime.fromtimestamp(LARGE_ROWS - 9, UTC)
    for wanted in (
        pc.field("id") >= 0,
        (pc.field("part") == "b/c") & (pc.field("price") < Decimal("-0.50")),
        pc.field("part").is_null() & (pc.field("at") > last),
        pc.field("note") > "fff",
    ):
        found = read(path, wanted).sort_by("id").to_pylist()
        print("same" if found and found == large().filter(wanted).to_pylist() else wanted)
    engine = QueryBuilder().register("t", DeltaTable(path))
    found = pa.table(engine.execute("select * from t order by id").read_all()).to_pylist()
    print("same" if found == large().to_pylist() else "the query differs")


def read(path: str, filters: pc.Expression | None = None) -> pa.Table:
    # The default file system calls into Python from Arrow's threads, which can abort the exit.
    files = SubTreeFileSystem(str(Path(path).resolve()), LocalFileSystem())
    return DeltaTable(path).to_pyarrow_table(filesystem=files, filters=filters)


def describe(table: pa.Table) -> None:
    for field in table.schema:
        print(field.name, field.type)
    for row in sorted(table.to_pylist(), key=lambda row: row["id"]):
        print(row)


def main(arguments: list[str]) -> None:
    match arguments:
        case ["expected"]:
            describe(every_type())
        case ["write", path, *partitions]:
            write_deltalake(path, every_type(), partition_by=partitions or None)
        case ["files", path, *partitions]:
            pq.write_to_dataset(every_type(), path, partition_cols=partitions)
        case ["read", path]:
            describe(read(path))
        case ["read", path, above]:
            # A filter makes delta-rs skip files by the statistics in the log.
            describe(read(path, pc.field("id") > int(above)))
        case ["query", path]:
            engine = QueryBuilder().register("t", DeltaTable(path))
            describe(pa.table(engine.execute("select * from t").read_all()))
        case ["append", path, key]:
            row = pa.table({"id": pa.array([int(key)], pa.int32()), "note": ["theirs"]})
            write_deltalake(path, row, mode="append", schema_mode="merge")
        case ["delete", path, predicate]:
            table = DeltaTable(path)
            table.delete(predicate)
            table.create_checkpoint()
        case ["large", path]:
            pq.write_table(large(), path)
        case ["compare", path]:
            compare_large(path)
        case _:
            sys.exit(__doc__)


if __name__ == "__main__":
    main(sys.argv[1:])
