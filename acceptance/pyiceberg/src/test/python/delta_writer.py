"""Makes twenty commits with delta-rs, one for each line of input, and prints the rows after each.

delta_writer.py FOLDER
"""

import json
import sys
from datetime import UTC, datetime, timedelta

import pyarrow as pa
from deltalake import DeltaTable, QueryBuilder, write_deltalake

COMMITS = 20
WIDENED_AT = 8


def batch(step: int) -> pa.Table:
    ids = range(step * 6, step * 6 + 6)
    start = datetime(2030, 1, 2, tzinfo=UTC)
    columns = {
        "part": [key % 3 for key in ids],
        "id": list(ids),
        "at": [start + timedelta(microseconds=key) for key in ids],
        "tags": [[f"t{key}"] if key % 2 else None for key in ids],
        "point": [{"x": key, "y": key / 4} for key in ids],
    }
    if step >= WIDENED_AT:
        return pa.table({**columns, "note": [f"n{key}" for key in ids]})
    return pa.table(columns)


def commit(folder: str, step: int) -> None:
    match step:
        case 3 | 11 | 18:
            DeltaTable(folder).delete(f"id % 7 = {step % 7}")
        case 5:
            DeltaTable(folder).delete("part = 1")
        case 6 | 14:
            DeltaTable(folder).update({"id": "id + 1000"}, predicate="id % 5 = 2")
        case 12:
            DeltaTable(folder).optimize.compact()
        case 15:
            write_deltalake(folder, batch(step), mode="overwrite")
        case 16:
            DeltaTable(folder).restore(10)
        case _:
            write_deltalake(
                folder, batch(step), mode="append", schema_mode="merge", partition_by=["part"]
            )


def main(folder: str) -> None:
    for step in range(COMMITS):
        sys.stdin.readline()
        commit(folder, step)
        table = DeltaTable(folder)
        rows = pa.table(QueryBuilder().register("t", table).execute("select * from t").read_all())
        print(json.dumps([table.version(), rows.to_pylist()], default=str), flush=True)


if __name__ == "__main__":
    main(sys.argv[1])
