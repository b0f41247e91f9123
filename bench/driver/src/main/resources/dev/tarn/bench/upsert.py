"""Upserts a Parquet file into a Delta table with delta-rs: upsert.py FILE FOLDER KEY."""

import sys

from deltalake import DeltaTable
from pyarrow import parquet

file, folder, key = sys.argv[1:]
merge = DeltaTable(folder).merge(
    parquet.read_table(file), f"old.{key} = new.{key}", source_alias="new", target_alias="old"
)
merge.when_matched_update_all().when_not_matched_insert_all().execute()
