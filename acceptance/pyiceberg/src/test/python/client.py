"""Uses the catalog in ~/.pyiceberg.yaml, and prints what it finds.

client.py CATALOG life | follow PYTHON | read TABLE... | trespass TABLE | large FILE | compare TABLE
"""

import json
import os
import subprocess
import sys
from collections.abc import Callable
from datetime import date
from decimal import Decimal
from hashlib import sha512
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from pyiceberg.catalog import Catalog, load_catalog
from pyiceberg.exceptions import RESTError
from pyiceberg.table import Table
from pyiceberg.types import StringType
from s3fs import S3FileSystem

LARGE_ROWS = 20_000

# PyIceberg's threads each take the signer off their file system and put it back. On a shared one,
# another thread's request can go out unsigned in between.
S3FileSystem.cachable = False


def rows(table: Table, **scan: object) -> list[dict[str, Any]]:
    # to_arrow() cannot join the two Arrow types for text that delta-rs notes in its files.
    found = table.scan(**scan).to_arrow_batch_reader().read_all()
    return sorted(found.to_pylist(), key=lambda row: row["id"])


def life(catalog: Catalog) -> None:
    schema = pa.schema([pa.field("id", pa.int64(), nullable=False), ("n", pa.int64())])
    catalog.create_namespace("py")
    with catalog.create_table_transaction("py.t", schema) as creation:
        creation.append(pa.table({"id": [1, 2], "n": [10, 20]}, schema))
    table = catalog.load_table("py.t")
    first = table.current_snapshot().snapshot_id
    table.upsert(pa.table({"id": [2, 3], "n": [22, 30]}, schema), join_cols=["id"])
    table.delete("id = 1")
    with table.update_schema() as update:
        update.add_column("note", StringType())
    table = catalog.rename_table("py.t", "py.orders")
    print(rows(table))
    print(rows(table, snapshot_id=first))
    catalog.create_table("py.scrap", schema)
    catalog.purge_table("py.scrap")
    print(catalog.list_tables("py"))


def follow(catalog: Catalog, python: str) -> None:
    """After each commit of delta-rs, prints its version and whether the two see the same rows."""
    folder = str(Path("followed").resolve())
    command = [python, str(Path(__file__).with_name("delta_writer.py")), folder]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as writer:
        assert writer.stdin and writer.stdout
        os.write(writer.stdin.fileno(), b"\n")
        for line in writer.stdout:
            version, theirs = json.loads(line)
            if version == 0:
                register = ["tarn", "table", "create", "main.default.followed"]
                subprocess.run(
                    [*register, "--storage_location", folder], check=True, stdout=sys.stderr
                )
            table = catalog.load_table("default.followed")
            theirs.sort(key=lambda row: row["id"])
            ours = json.loads(json.dumps(rows(table), default=str))
            some = rows(table, row_filter="part = 0 and id > 2", selected_fields=("part", "id"))
            filtered = [row["id"] for row in some]
            wanted = [row["id"] for row in theirs if row["part"] == 0 and row["id"] > 2]
            same = theirs and ours == theirs and filtered == wanted
            print(version, "same" if same else f"{ours} != {theirs}, or {filtered} != {wanted}")
            if version < 19:
                os.write(writer.stdin.fileno(), b"\n")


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


def compare_large(table: Table) -> None:
    """Prints whether a table has those rows, whole and filtered."""
    filters = {
        "id >= 0": pc.field("id") >= 0,
        "part = 'b/c' and price < -0.50": (pc.field("part") == "b/c") & (pc.field("id") < 49),
        "part is null and at < '1970-01-01T00:00:09+00:00'": (
            pc.field("part").is_null() & (pc.field("id") < 9)
        ),
        "note > 'fff'": pc.field("note") > "fff",
    }
    for text, wanted in filters.items():
        found = rows(table, row_filter=text)
        print("same" if found and found == large().filter(wanted).to_pylist() else text)


def trespass(table: Table) -> None:
    """Tries, with the keys that came with a table, all that they must not allow."""
    data = next(iter(table.scan().plan_files())).file.file_path
    attempts: dict[str, Callable[[], object]] = {
        "delete data": lambda: table.io.delete(data),
        "overwrite data": lambda: table.io.new_output(data).create(overwrite=True).close(),
        "delete metadata": lambda: table.io.delete(table.metadata_location),
        "read next door": lambda: table.io.new_input(f"{table.location()}2/a").open(),
    }
    for name, attempt in attempts.items():
        try:
            attempt()
            print(name, "allowed")
        except OSError as error:
            print(name, "denied" if "denied" in str(error).lower() else error)


def main(name: str, arguments: list[str]) -> None:
    # Were Tarn to give no address, this keeps the client from Amazon's.
    store = {"s3.endpoint": os.environ["STORE"], "s3.region": "us-east-1"}
    catalog = load_catalog(name, **store)
    match arguments:
        case ["life"]:
            life(catalog)
        case ["follow", python]:
            follow(catalog, python)
        case ["read", *tables]:
            for table in tables:
                try:
                    print(rows(catalog.load_table(table)))
                except RESTError as refusal:
                    print(refusal)
        case ["trespass", table]:
            trespass(catalog.load_table(table))
        case ["large", path]:
            pq.write_table(large(), path)
        case ["compare", table]:
            compare_large(catalog.load_table(table))
        case _:
            sys.exit(__doc__)


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2:])
