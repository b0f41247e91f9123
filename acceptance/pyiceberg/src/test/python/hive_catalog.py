"""Takes a table through its life in the catalog 'main' of ~/.pyiceberg.yaml."""

import pyarrow as pa
from pyiceberg.catalog import load_catalog
from pyiceberg.exceptions import TableAlreadyExistsError
from pyiceberg.types import StringType

catalog = load_catalog("main")
print(type(catalog).__name__)
rows = pa.table({"id": [1, 2]})
catalog.create_namespace("py", {"team": "eu"})
catalog.update_namespace_properties("py", updates={"tier": "gold"})
print(catalog.load_namespace_properties("py")["tier"])

table = catalog.create_table("py.draft", rows.schema)
table.append(rows)
table.delete("id = 1")
with table.update_schema() as update:
    update.add_column("note", StringType())
catalog.rename_table("py.draft", "py.orders")
print(catalog.load_table("py.orders").scan().to_arrow().to_pylist())
try:
    catalog.create_table("py.orders", rows.schema)
except TableAlreadyExistsError:
    print("taken")

catalog.create_table("py.gone", rows.schema)
catalog.drop_table("py.gone")
print(catalog.list_tables("py"))
