"""Merges the files of a Delta table with delta-rs: compact.py FOLDER."""

import sys

from deltalake import DeltaTable

DeltaTable(sys.argv[1]).optimize.compact()
