package dev.tarn.server.protocol.hive;

import static java.util.Objects.requireNonNullElse;

import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.core.hive.HiveColumn;
import dev.tarn.core.hive.HiveNames;
import dev.tarn.core.hive.HiveOrigin;
import dev.tarn.core.hive.HiveTable;
import dev.tarn.server.thrift.Id;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A table or a view, as it is sent. {@link HiveColumn} has the fields of a {@code FieldSchema}. */
record Table(
    String tableName,
    String dbName,
    @Nullable String owner,
    int createTime,
    int lastAccessTime,
    int retention,
    @Nullable StorageDescriptor sd,
    List<HiveColumn> partitionKeys,
    Map<String, String> parameters,
    @Nullable String viewOriginalText,
    @Nullable String viewExpandedText,
    @Nullable String tableType,
    @Id(17) @Nullable String catName,
    int ownerType) {
  /** Hive numbers these from 1. */
  private static final List<String> OWNER_TYPES = List.of("USER", "ROLE", "GROUP");

  /** How each type that a metastore takes begins. */
  private static final Pattern TYPE =
      Pattern.compile(
          "(?i)(void|boolean|tinyint|smallint|int|integer|bigint|float|double|decimal|string|varchar|char|binary|date|datetime|timestamp|interval_year_month|interval_day_time|array|map|struct|uniontype|variant)\\b|<derived from deserializer>");

  static Table of(HiveTable table) {
    HiveOrigin origin = table.origin();
    return new Table(
        table.name(),
        table.database(),
        origin.owner(),
        origin.createTime(),
        origin.lastAccessTime(),
        origin.retention(),
        StorageDescriptor.of(table.storage()),
        table.partitionKeys(),
        table.parameters(),
        table.originalText(),
        table.expandedText(),
        table.type(),
        Metastore.DEFAULT_CATALOG,
        ownerTypeNumber(origin.ownerType()));
  }

  static int ownerTypeNumber(@Nullable String type) {
    return type == null ? 1 : Math.max(0, OWNER_TYPES.indexOf(type)) + 1;
  }

  static @Nullable String ownerTypeName(int number) {
    return number < 2 || number > OWNER_TYPES.size() ? null : OWNER_TYPES.get(number - 1);
  }

  /** The parameter EXTERNAL makes a table external, whatever type it is given. */
  HiveTable plain(int createdAt) {
    String type = requireNonNullElse(tableType, HiveTable.MANAGED).toUpperCase(Locale.ROOT);
    if (type.equals(HiveTable.MANAGED) && "true".equalsIgnoreCase(parameters.get("EXTERNAL"))) {
      type = HiveTable.EXTERNAL;
    }
    HiveTable table =
        new HiveTable(
            HiveNames.fold(dbName),
            HiveNames.fold(tableName),
            type,
            new HiveOrigin(owner, ownerTypeName(ownerType), createdAt, lastAccessTime, retention),
            StorageDescriptor.read(sd),
            partitionKeys,
            parameters,
            viewOriginalText,
            viewExpandedText);
    if (table.kind() == HiveTable.Kind.FILES) {
      table.storage().columns().forEach(Table::checkType);
      partitionKeys.forEach(Table::checkType);
    }
    return table;
  }

  private static void checkType(HiveColumn column) {
    if (!TYPE.matcher(column.type()).lookingAt()) {
      throw new InvalidArgumentException(
          "Invalid column type: '%s' is %s, which Hive does not know."
              .formatted(column.name(), column.type()));
    }
  }
}
