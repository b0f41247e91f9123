"""What readers get wrong in tables that keep to their format. Each excuse holds for one version only."""

from collections.abc import Callable
from dataclasses import dataclass, field
from importlib.metadata import version
from typing import Any


@dataclass
class Difference:
    """A failure of a whole read, wrong values in a column, or the wrong result of a filter."""

    column: dict[str, Any]
    operator: str = ""
    error: str = ""
    # Pairs of what was found and what was wanted.
    wrong: list[tuple[Any, Any]] = field(default_factory=list)
    # The column's values in the rows that a filter should have given, and should not have.
    lost: list[Any] = field(default_factory=list)
    extra: list[Any] = field(default_factory=list)

    def of_partition(self, kind: str = "") -> bool:
        return bool(self.operator) and self.column["partition"] and kind in self.column["type"]

    def of_widened(self, kind: str = "") -> bool:
        return bool(self.operator) and self.column["widened"] and kind in self.column["type"]

    def concerns_only(self, value: object) -> bool:
        return set(self.lost + self.extra) == {value}


@dataclass
class Bug:
    release: str
    readers: set[str]
    summary: str
    explains: Callable[[Difference], bool]
    # Some are met only with an Iceberg table's own metadata, and not with a mirror's.
    formats: tuple[str, ...] = ("delta", "iceberg", "paimon")


def fails(text: str) -> Callable[[Difference], bool]:
    return lambda difference: text in difference.error


def empty_for_null(found: object, wanted: object) -> bool:
    if isinstance(found, list) and isinstance(wanted, list) and len(found) == len(wanted):
        return all(map(empty_for_null, found, wanted))
    if isinstance(found, dict) and isinstance(wanted, dict) and found.keys() == wanted.keys():
        return all(empty_for_null(found[key], wanted[key]) for key in found)
    return found == wanted or (wanted is None and found in ([], {}))


BUGS = [
    Bug(
        "deltalake 1.5.0",
        {"delta-rs-pyarrow", "polars-delta"},
        "only its own engine reads column mapping and widened types",
        lambda it: "has set these reader features" in it.error or "version is 2 but" in it.error,
    ),
    Bug(
        "deltalake 1.5.0",
        {"delta-rs-pyarrow"},
        "fails on a negative decimal partition",
        fails("is not a valid decimal128 number"),
    ),
    Bug(
        "deltalake 1.5.0",
        {"delta-rs-pyarrow"},
        "tells PyArrow that a column has no nulls in the files from before it was added",
        lambda it: "null" in it.operator and it.column["added"] and it.concerns_only(None),
    ),
    Bug(
        "polars 1.44.2",
        {"polars-delta"},
        "takes partition values from the names of folders, and fails on bytes or on a cut name",
        lambda it: "reading CSV: binary" in it.error or "given Hive schema" in it.error,
    ),
    Bug(
        "polars 1.44.2",
        {"polars-delta"},
        "lets a null partition pass a comparison",
        lambda it: it.of_partition() and not it.lost and it.concerns_only(None),
    ),
    Bug(
        "polars 1.44.2",
        {"polars-iceberg"},
        "reads a negative decimal bound as positive, and fails if that is too large",
        fails("decoded value for decimal exceeded precision"),
    ),
    Bug(
        "polars 1.44.2",
        {"polars-iceberg"},
        "fails on files from before a decimal was widened",
        fails("incoming: Decimal"),
    ),
    Bug(
        "polars 1.44.2",
        {"polars-iceberg"},
        "fails to filter by a UUID partition",
        lambda it: it.of_partition("UUID") and "failed to load partition values" in it.error,
    ),
    Bug(
        "polars 1.44.2",
        {"polars-iceberg"},
        "ranks NaN above all numbers, but skips files as PyIceberg does, which does not",
        lambda it: it.of_partition() and it.operator == ">=" and it.concerns_only("NaN"),
    ),
    Bug(
        "pyiceberg 0.11.1",
        {"pyiceberg"},
        "reads a null array or map of structs as an empty one",
        lambda it: (
            bool(it.wrong)
            and "STRUCT" in it.column["type"]
            and all(empty_for_null(*pair) for pair in it.wrong)
        ),
    ),
    Bug(
        "pyiceberg 0.11.1",
        {"pyiceberg", "polars-iceberg"},
        "fails on the bounds of files from before INT or FLOAT was widened",
        lambda it: it.of_widened() and "unpack requires a buffer of 8 bytes" in it.error,
        formats=("iceberg",),
    ),
    Bug(
        "pyiceberg 0.11.1",
        {"pyiceberg"},
        "fails to compare a widened decimal with a value that its old type lacks",
        lambda it: it.of_widened() and "does not fit into precision inferred" in it.error,
    ),
    Bug(
        "pyiceberg 0.11.1",
        {"pyiceberg"},
        "rounds a filter's value to FLOAT for the files from before that was widened",
        lambda it: it.of_widened("DOUBLE") and it.operator in {"=", "<=", ">="} and not it.error,
    ),
    Bug(
        "pyiceberg 0.11.1",
        {"pyiceberg", "polars-iceberg"},
        "reads a DOUBLE partition with the digits of a FLOAT, and skips files by that",
        lambda it: it.of_partition("DOUBLE") and not it.error,
        formats=("iceberg",),
    ),
    Bug(
        "pyiceberg 0.11.1",
        {"pyiceberg"},
        "orders UUID partitions by their bytes, and Iceberg 1.12's manifest lists as signed numbers",
        lambda it: it.of_partition("UUID") and bool(it.lost) and not it.extra,
    ),
]


def known_bug(reader: str, table_format: str, difference: Difference) -> str | None:
    for bug in BUGS:
        package, number = bug.release.split()
        applies = reader in bug.readers and table_format in bug.formats
        if applies and version(package) == number and bug.explains(difference):
            return f"{bug.release}: {bug.summary}"
    return None
