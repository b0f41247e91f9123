"""Writes the files that ArrowTest reads, with pyarrow and Polars.

arrow_samples.py engine/src/test/resources/arrow
"""

import os
import sys
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from uuid import UUID

import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq

TEXTS = ["twelve bytes", None, "東京 😀, which is too long for a view to hold", ""]


def every_type() -> pa.Table:
    def column(kind: pa.DataType, first: object, second: object) -> pa.Array:
        return pa.array([first, None, second, first], kind)

    arrays = [
        *(column(pa.type_for_alias(f"int{n}"), -(2 ** (n - 1)), 1) for n in (8, 16, 32, 64)),
        *(column(pa.type_for_alias(f"uint{n}"), 2**n - 1, 1) for n in (8, 16, 32, 64)),
        *(column(kind, -1.5, float("nan")) for kind in (pa.float32(), pa.float64())),
        column(pa.float32(), -1.5, float("inf")).cast(pa.float16()),
        column(pa.bool_(), True, False),
        pa.nulls(4),
        *(pa.array(TEXTS, kind) for kind in (pa.string(), pa.large_string(), pa.string_view())),
        *(
            column(kind, b"\xff\0", b"ab")
            for kind in (pa.binary(), pa.large_binary(), pa.binary(2))
        ),
        column(pa.binary_view(), b"\xff" * 13, b""),
        column(pa.uuid(), UUID(int=2**127 + 5).bytes, UUID(int=1).bytes),
        *(
            column(kind(9, 2), Decimal("-1234567.89"), Decimal("0.01"))
            for kind in (pa.decimal32, pa.decimal64, pa.decimal128, pa.decimal256)
        ),
        *(column(kind, date.min, date.max) for kind in (pa.date32(), pa.date64())),
        *(column(pa.time32(unit), 86_399, 0) for unit in ("s", "ms")),
        *(column(pa.time64(unit), 86_399, 0) for unit in ("us", "ns")),
        *(column(pa.timestamp(unit), -1, 1_900_000_001) for unit in ("s", "ms", "us", "ns")),
        column(pa.timestamp("ns", "Asia/Tokyo"), -1, 1),
        *(column(pa.duration(unit), -5, 5) for unit in ("s", "ns")),
        *(column(kind(pa.int32()), [1, None], []) for kind in (pa.list_, pa.large_list)),
        pa.array([[1, None], [2, 3], [4, 5], [6, 7]], pa.list_(pa.int8(), 2)),
        column(pa.map_(pa.string(), pa.list_(pa.duration("ms"))), [("k", [1]), ("l", None)], []),
        column(pa.struct([("a", pa.string()), ("b", pa.bool_())]), {"a": "x"}, {"b": True}),
        pa.array(TEXTS).dictionary_encode(),
        column(pa.list_(pa.dictionary(pa.uint8(), pa.string())), ["a", "b", None], ["b"]),
    ]
    return pa.table({f"c{i}": array for i, array in enumerate(arrays)})


def write(name: str, *batches: pa.RecordBatch, **options: object) -> None:
    form = pa.ipc.new_stream if name.endswith(".arrows") else pa.ipc.new_file
    with form(name, batches[0].schema, options=pa.ipc.IpcWriteOptions(**options)) as writer:
        for batch in batches:
            writer.write_batch(batch)


def one(array: pa.Array) -> pa.RecordBatch:
    return pa.record_batch({"v": array})


def by_pyarrow() -> None:
    table = every_type()
    pq.write_table(table, "pyarrow.parquet", write_statistics=False)
    write("pyarrow.feather", *table.to_batches(3), compression="lz4")
    write("pyarrow.arrows", *table.to_batches(), compression="zstd")
    # Past 64 KiB, an LZ4 block refers to the one before it.
    write("long.feather", one(pa.array(["abcdefghij" * 20_000])), compression="lz4")
    words = [one(pa.array(list(letters)).dictionary_encode()) for letters in ("ab", "abc", "z")]
    write("dictionaries.arrows", *words, emit_dictionary_deltas=True)
    rare = {
        "runs": pa.RunEndEncodedArray.from_arrays([2, 3], ["a", None]),
        "views": pa.ListViewArray.from_arrays([1, 0, 0], [2, 2, 0], [1, 2, 3]),
        "hundreds": pa.array([Decimal(1200), None, Decimal(-100)], pa.decimal128(2, -2)),
        "flags": pa.array([1, 0, None], pa.int8()).cast(pa.bool8()),
    }
    write("rare.arrow", pa.record_batch(rare))
    write("interval.arrow", one(pa.array([(1, 2, 3)], pa.month_day_nano_interval())))
    write("noon.arrow", one(pa.array([43_200_000]).view(pa.date64())))
    write("latin.arrow", one(pa.array([b"\xe9"]).view(pa.string())))
    write("twice.arrow", one(pa.array([[(1, 1), (1, 2)]], pa.map_(pa.int8(), pa.int8()))))


def by_polars() -> None:
    frame = pl.DataFrame(
        {
            "text": TEXTS,
            "kind": pl.Series(TEXTS, dtype=pl.Categorical),
            "size": pl.Series(["s", "l", None, "s"], dtype=pl.Enum(["s", "l"])),
            "count": pl.Series([2**32 - 1, 0, None, 1], dtype=pl.UInt32),
            "price": [Decimal("1.50"), None, Decimal("-0.01"), Decimal("0.00")],
            "at": [datetime.fromisoformat("2030-01-02T03:04:05.000006Z"), None, None, None],
            "clock": [time(1, 2, 3), None, None, None],
            "wait": [timedelta(seconds=5), None, None, None],
            "items": [[{"note": text}] for text in TEXTS],
            "nothing": [None] * 4,
        }
    )
    frame.write_parquet("polars.parquet")
    frame.write_ipc("polars.arrow")
    frame.lazy().sink_ipc("polars.ipc", compression="zstd")
    frame.write_ipc_stream("polars.arrows", compression="lz4")
    pl.DataFrame({"v": pl.Series([-(2**100)], dtype=pl.Int128)}).write_ipc("wide.arrow")


if __name__ == "__main__":
    os.chdir(sys.argv[1])
    by_pyarrow()
    by_polars()
