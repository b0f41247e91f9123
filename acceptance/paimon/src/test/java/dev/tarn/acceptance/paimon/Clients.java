package dev.tarn.acceptance.paimon;

import dev.tarn.acceptance.Server;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.paimon.catalog.Catalog;
import org.apache.paimon.catalog.CatalogContext;
import org.apache.paimon.catalog.CatalogFactory;
import org.apache.paimon.data.BinaryString;
import org.apache.paimon.data.GenericRow;
import org.apache.paimon.data.InternalRow;
import org.apache.paimon.options.Options;
import org.apache.paimon.table.Table;
import org.apache.paimon.table.sink.BatchTableCommit;
import org.apache.paimon.table.sink.BatchTableWrite;
import org.apache.paimon.table.sink.BatchWriteBuilder;
import org.apache.paimon.table.source.ReadBuilder;
import org.apache.paimon.types.RowType;

/** Paimon's stock clients. */
final class Clients {
  private Clients() {}

  static Options options(Server server) {
    return Options.fromMap(
        Map.of(
            "metastore",
            "rest",
            "uri",
            server.url() + "/paimon",
            "warehouse",
            "main",
            "token.provider",
            "bear",
            "token",
            "unused",
            "cache-enabled",
            "false"));
  }

  static Catalog catalog(Server server) {
    return CatalogFactory.createCatalog(CatalogContext.create(options(server)));
  }

  /** Commits rows of texts and numbers. */
  static void write(Table table, Object[]... rows) throws Exception {
    BatchWriteBuilder builder = table.newBatchWriteBuilder();
    try (BatchTableWrite write = builder.newWrite();
        BatchTableCommit commit = builder.newCommit()) {
      for (Object[] row : rows) {
        write.write(GenericRow.of(Stream.of(row).map(Clients::internal).toArray()));
      }
      commit.commit(write.prepareCommit());
    }
  }

  static Object[] row(Object... values) {
    return values;
  }

  /** Each row as its values with commas between them. */
  static List<String> read(Table table) throws IOException {
    ReadBuilder builder = table.newReadBuilder();
    List<String> rows = new ArrayList<>();
    builder
        .newRead()
        .createReader(builder.newScan().plan())
        .forEachRemaining(row -> rows.add(text(row, table.rowType())));
    return rows;
  }

  private static Object internal(Object value) {
    if (value instanceof Object[] fields) {
      return GenericRow.of(Stream.of(fields).map(Clients::internal).toArray());
    }
    return value instanceof String text ? BinaryString.fromString(text) : value;
  }

  private static String text(InternalRow row, RowType type) {
    List<String> values = new ArrayList<>();
    for (int i = 0; i < type.getFieldCount(); i++) {
      Object value = InternalRow.createFieldGetter(type.getTypeAt(i), i).getFieldOrNull(row);
      values.add(
          value instanceof InternalRow nested
              ? "(" + text(nested, (RowType) type.getTypeAt(i)) + ")"
              : String.valueOf(value));
    }
    return String.join(",", values);
  }
}
