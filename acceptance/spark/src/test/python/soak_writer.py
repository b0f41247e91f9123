"""Makes one change for each line of input, and answers "done" or "failed".

soak_writer.py delta FOLDER | iceberg URL TABLE

A line is "insert BATCH" or "delete BATCH".
"""

import sys
from collections.abc import Callable

import pyarrow as pa

Change = Callable[[str, int], None]


def rows(batch: int) -> pa.Table:
    ids = [batch * 10 + row for row in range(3)]
    return pa.table({"id": ids, "batch": [batch] * 3, "part": [batch % 2] * 3})


def delta_rs(folder: str) -> Change:
    from deltalake import DeltaTable, write_deltalake

    def change(verb: str, batch: int) -> None:
        if verb == "insert":
            write_deltalake(folder, rows(batch), mode="append")
        else:
            DeltaTable(folder).delete(f"batch = {batch}")

    return change


def pyiceberg(url: str, name: str) -> Change:
    from pyiceberg.catalog.rest import RestCatalog

    def change(verb: str, batch: int) -> None:
        table = RestCatalog("main", uri=f"{url}/iceberg", warehouse="main").load_table(name)
        if verb == "insert":
            table.append(rows(batch))
        else:
            table.delete(f"batch = {batch}")

    return change


def main(kind: str, *target: str) -> None:
    change = delta_rs(*target) if kind == "delta" else pyiceberg(*target)
    for line in sys.stdin:
        verb, batch = line.split()
        try:
            change(verb, int(batch))
            print("done", flush=True)
        except Exception as failure:  # noqa: BLE001 (each library has its own for a lost race)
            print("failed", repr(failure), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
