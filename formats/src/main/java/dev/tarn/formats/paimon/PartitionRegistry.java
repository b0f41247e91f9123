package dev.tarn.formats.paimon;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tarn.json.Fields;
import dev.tarn.json.Json;
import java.io.IOException;
import java.util.Map;
import java.util.TreeMap;
import org.apache.paimon.fs.Path;
import org.apache.paimon.utils.BranchManager;

/**
 * What is known of partitions besides their data: which are marked done, and for a format table,
 * which exist at all. It is one file in the table's folder, whose name readers of data pass over.
 */
final class PartitionRegistry {
  private static final String FILE = "_partitions.json";

  private final TableFolder folder;
  private final Path file;

  PartitionRegistry(TableFolder folder) {
    this.folder = folder;
    this.file = new Path(BranchManager.branchPath(folder.path(), folder.branch()), FILE);
  }

  /** Paimon's JSON for each partition, by its name. */
  Map<String, ObjectNode> read() throws IOException {
    Map<String, ObjectNode> partitions = new TreeMap<>();
    if (folder.io().exists(file)) {
      Fields all =
          Fields.of(PaimonJson.parse(folder.io().readOverwrittenFileUtf8(file).orElse("{}")), FILE);
      all.node()
          .fieldNames()
          .forEachRemaining(name -> partitions.put(name, (ObjectNode) all.object(name).node()));
    }
    return partitions;
  }

  void write(Map<String, ObjectNode> partitions) throws IOException {
    folder.io().overwriteFileUtf8(file, Json.object().setAll(partitions).toString());
  }
}
