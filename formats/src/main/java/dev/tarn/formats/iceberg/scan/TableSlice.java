package dev.tarn.formats.iceberg.scan;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.StaticTableOperations;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.io.FileIO;

/**
 * A table that has only some of one snapshot's data manifests, since Iceberg's scans take all that
 * there are.
 */
final class TableSlice extends BaseTable {
  private static final long serialVersionUID = 1;

  private final Schema schema;
  private final transient Map<Integer, PartitionSpec> specs;
  private final Snapshot snapshot;

  TableSlice(
      TableMetadata table, FileIO io, Schema schema, Snapshot whole, List<ManifestFile> manifests) {
    super(new StaticTableOperations(table, io, null), "scan", report -> {});
    this.schema = schema;
    this.specs =
        schema.schemaId() == table.currentSchemaId()
            ? table.specsById()
            : table.specs().stream()
                .collect(
                    Collectors.toMap(
                        PartitionSpec::specId, spec -> spec.toUnbound().bind(schema, true)));
    this.snapshot =
        (Snapshot)
            Proxy.newProxyInstance(
                Snapshot.class.getClassLoader(),
                new Class<?>[] {Snapshot.class},
                (proxy, method, arguments) -> {
                  try {
                    return method.getName().equals("dataManifests")
                        ? manifests
                        : method.invoke(whole, arguments);
                  } catch (InvocationTargetException e) {
                    throw requireNonNull(e.getCause());
                  }
                });
  }

  @Override
  public Schema schema() {
    return schema;
  }

  @Override
  public Map<Integer, PartitionSpec> specs() {
    return specs;
  }

  @Override
  public Snapshot currentSnapshot() {
    return snapshot;
  }

  @Override
  public Snapshot snapshot(long id) {
    return id == snapshot.snapshotId() ? snapshot : super.snapshot(id);
  }
}
