"""Writes a folder of Parquet files, and reads the table that Tarn has made of it.

converted.py write FOLDER | iceberg TABLE | delta FOLDER | planned
"""

import sys
from datetime import UTC, date, datetime
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

AT = datetime(2030, 1, 2, 3, 4, 5, 6, UTC)
ROWS: list[dict[str, object]] = [
    {"id": 1, "at": AT, "tags": ["x", None], "hour": 0, "site": "a/b c+%"},
    {"id": 2, "at": None, "tags": None, "hour": 7, "site": None},
]


def write(folder: Path) -> None:
    files = {
        "hour=0/site=a%2Fb c+%25": pa.table({"id": [1], "at": [AT], "tags": [["x", None]]}),
        "hour=7/site=__HIVE_DEFAULT_PARTITION__": pa.table({"id": pa.array([2], pa.int32())}),
    }
    for path, rows in files.items():
        (folder / path).mkdir(parents=True)
        pq.write_table(
            rows,
            folder / path / "0.parquet",
            use_deprecated_int96_timestamps=True,
            use_compliant_nested_type=False,
            store_schema=False,
        )
    (folder / "_SUCCESS").write_text("{}")


def compare(found: pa.Table, expected: list[dict[str, object]]) -> None:
    rows = sorted(found.to_pylist(), key=lambda row: row["id"])
    print("same" if rows == expected else rows)


def iceberg(name: str) -> None:
    from pyiceberg.catalog import load_catalog

    table = load_catalog("main").load_table(("default", name))
    compare(table.scan().to_arrow(), ROWS)
    compare(table.scan("hour = 0 and id < 2").to_arrow(), ROWS[:1])


def delta(folder: str) -> None:
    from deltalake import DeltaTable, QueryBuilder

    engine = QueryBuilder().register("t", DeltaTable(folder))
    for where, expected in (("true", ROWS), ("hour = 0 and id < 2", ROWS[:1])):
        compare(pa.table(engine.execute(f"SELECT * FROM t WHERE {where}").read_all()), expected)


def planned() -> None:
    from pyiceberg.catalog import load_catalog

    catalog = load_catalog("main", **{"rest-scan-planning-enabled": "true"})
    print(catalog.supports_server_side_planning())
    rows: list[dict[str, object]] = [
        {"id": 1, "day": date(2030, 1, 2), "at": AT},
        {"id": 2, "day": date(2030, 1, 3), "at": None},
        {"id": 3, "day": None, "at": None},
    ]
    given = pa.Table.from_pylist(rows)
    table = catalog.create_table("default.planned", given.schema)
    table.update_spec().add_identity("day").commit()
    table.append(given)
    first = table.metadata.current_snapshot_id
    table.delete("id = 2")
    compare(table.scan(snapshot_id=first).to_arrow(), rows)
    compare(table.scan().to_arrow(), rows[::2])
    for where in ("day = '2030-01-02'", "at > '2030-01-01T00:00:00+00:00'", "id in (1, 9)"):
        compare(table.scan(where).to_arrow(), rows[:1])
    print(table.scan("id > 1").count())


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["write", folder]:
            write(Path(folder))
        case ["iceberg", name]:
            iceberg(name)
        case ["delta", folder]:
            delta(folder)
        case _:
            planned()
