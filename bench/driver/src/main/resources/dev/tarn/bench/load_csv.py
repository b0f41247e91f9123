"""Loads a CSV file into a new Delta table with pyarrow and delta-rs: load_csv.py FILE FOLDER."""

import sys

from deltalake import write_deltalake
from pyarrow import csv

write_deltalake(sys.argv[2], csv.open_csv(sys.argv[1]))
