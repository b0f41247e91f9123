package dev.tarn.formats.delta;

import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.table.Layout;
import dev.tarn.api.table.TableDefinition;
import dev.tarn.api.type.Column;
import dev.tarn.api.type.Expression;
import dev.tarn.formats.delta.kernel.CreateAmendment;
import dev.tarn.formats.delta.kernel.KernelChecks;
import dev.tarn.formats.storage.StrayFiles;
import dev.tarn.formats.table.Failures;
import dev.tarn.storage.Location;
import dev.tarn.storage.Storage;
import io.delta.kernel.TableManager;
import io.delta.kernel.Transaction;
import io.delta.kernel.exceptions.KernelException;
import io.delta.kernel.exceptions.TableAlreadyExistsException;
import io.delta.kernel.transaction.DataLayoutSpec;
import io.delta.kernel.types.StructType;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Version 0 of a table: checks a definition, and makes the commit that starts a log. */
final class NewLog {
  private static final Pattern SWITCH =
      Pattern.compile("delta\\.(enable\\w+|appendonly|checkpoint\\.writestats\\w+)");
  private static final Map<String, String> REFUSED_PROPERTIES =
      Map.of(
          "delta.universalformat.enabledformats",
              "Tarn would not write the other format's metadata",
          "delta.feature.catalogmanaged", "Tarn commits to a Delta table through its files");

  private NewLog() {}

  /** Writes an empty table, unless another writer makes one there first. */
  static void create(DeltaLog log, TableDefinition definition, @Nullable String user)
      throws IOException {
    Optional<Commit> commit = prepare(log, definition);
    if (commit.isPresent()) {
      refuseStrayFiles(log.folder(), name -> false);
      Storage storage = log.folder().storage();
      List<Location> folders = storage.createFolders(log.folder().location());
      try {
        commit.get().signAs(user);
        commit.get().attempt(List.of(), List.of());
      } finally {
        // With a commit in it, ours or the winner's, the log is not empty and stays.
        storage.removeIfEmpty(folders);
      }
    }
  }

  /**
   * The commit of version 0, or empty if a log has appeared. Nothing is written yet.
   *
   * @throws InvalidArgumentException if Delta cannot hold the definition exactly
   */
  static Optional<Commit> prepare(DeltaLog log, TableDefinition definition) {
    requireNoFileInTheWay(log.folder());
    if (definition.columns().isEmpty()) {
      throw new InvalidArgumentException(
          "there is no Delta log to take the columns from, so they must be given");
    }
    checkLayout(definition);
    Map<String, String> properties = configuration(definition);
    StructType schema =
        SchemaWriter.write(
            definition.columns(), ColumnMapping.of(properties) != ColumnMapping.NONE);
    LogCommitter committer = new LogCommitter(log.folder());
    committer.amendWith(new CreateAmendment(definition.comment(), TargetSize.takeFrom(properties)));
    try {
      Transaction transaction =
          TableManager.buildCreateTableTransaction(log.url(), schema, Commit.ENGINE_INFO)
              .withTableProperties(properties)
              .withDataLayoutSpec(partitioning(definition.layout()))
              .withCommitter(committer)
              .withMaxRetries(0)
              .build(log.engine());
      return Optional.of(Commit.of(log, transaction, committer));
    } catch (TableAlreadyExistsException e) {
      return Optional.empty();
    } catch (KernelException | IllegalArgumentException | UnsupportedOperationException e) {
      throw new InvalidArgumentException(Failures.reason(e), e);
    }
  }

  /** Refuses a folder with files in it, unless they are of a log that has just appeared. */
  static void refuseStrayFiles(LogFolder folder, Predicate<String> own) throws IOException {
    try {
      StrayFiles.refuse(folder.storage(), folder.table(), own);
    } catch (InvalidArgumentException e) {
      if (!folder.holdsTable()) {
        throw e;
      }
    }
  }

  /** Refuses a declaration from which no log could start, unless the one before it was such. */
  static void requireStillPossible(TableDefinition before, TableDefinition after) {
    try {
      check(before);
    } catch (InvalidArgumentException e) {
      return;
    }
    check(after);
  }

  private static void check(TableDefinition definition) {
    checkLayout(definition);
    configuration(definition);
    SchemaWriter.write(definition.columns(), false);
  }

  /** The first part of a layout, other than its partitioning, that Delta has no place for. */
  static Optional<String> unsupportedPart(Layout layout) {
    if (!layout.sortOrders().isEmpty()) {
      return Optional.of("sort order on " + layout.sortOrders().get(0).term());
    }
    if (!layout.indexes().isEmpty()) {
      return Optional.of("index on " + layout.indexes().get(0).fields());
    }
    Layout.Distribution distribution = layout.distribution();
    return distribution.strategy() == Layout.Distribution.Strategy.NONE
        ? Optional.empty()
        : Optional.of(distribution.strategy() + " distribution on " + distribution.terms());
  }

  static void requireNoFileInTheWay(LogFolder folder) {

    for (Path path = folder.storage().localPath(folder.location()).orElse(null);
        path != null && !Files.isDirectory(path);
        path = path.getParent()) {
      if (Files.exists(path)) {
        throw new InvalidArgumentException(path + " is a file, and a Delta table needs a folder");
      }
      if (Files.isSymbolicLink(path)) {
        throw new InvalidArgumentException(path + " is a link to a folder that cannot be reached");
      }
    }
  }

  private static void checkLayout(TableDefinition definition) {
    Layout layout = definition.layout();
    Optional<String> unsupported = unsupportedPart(layout);
    if (unsupported.isPresent()) {
      throw new InvalidArgumentException("Delta can hold no " + unsupported.get());
    }
    Map<String, Column> others = Columns.byFoldedName(definition.columns());
    for (Expression partition : layout.partitioning()) {
      if (!(partition instanceof Expression.Field field) || field.path().size() != 1) {
        throw new InvalidArgumentException(
            "Delta partitions only by top-level columns as they are, not by " + partition);
      }
      Column column = others.remove(Columns.fold(field.path().get(0)));
      if (column == null) {
        throw new InvalidArgumentException(
            "partition column %s is named twice, or is no column".formatted(partition));
      }
      if (!PartitionValues.canHold(column.type())) {
        throw new InvalidArgumentException(
            "column %s is %s, which Delta cannot partition by"
                .formatted(column.quotedName(), column.type()));
      }
    }
    if (others.isEmpty()) {
      throw new InvalidArgumentException(
          "all its columns %s are partitions, and Delta needs one that is not"
              .formatted(layout.partitioning()));
    }
  }

  private static Map<String, String> configuration(TableDefinition definition) {
    Map<String, String> properties = new HashMap<>();
    definition
        .properties()
        .forEach(
            (key, value) -> {
              checkProperty(key, value);
              properties.put(
                  key.equalsIgnoreCase(ColumnMapping.MODE) ? ColumnMapping.MODE : key, value);
            });
    Optional<String> name = SchemaWriter.nameThatNeedsMapping(definition.columns());
    if (name.isPresent()
        && "none".equalsIgnoreCase(properties.putIfAbsent(ColumnMapping.MODE, "name"))) {
      throw new InvalidArgumentException(
          "the name of column %s needs column mapping, but %s is none"
              .formatted(name.get(), ColumnMapping.MODE));
    }
    return properties;
  }

  /** Refuses the properties that Kernel would accept and then not honour. */
  static void checkProperty(String key, String value) {
    String folded = key.toLowerCase(Locale.ROOT);
    String reason = REFUSED_PROPERTIES.get(folded);
    if (reason != null) {
      throw new InvalidArgumentException("property %s cannot be set: %s".formatted(key, reason));
    }
    if (SWITCH.matcher(folded).matches()
        && !value.equalsIgnoreCase("true")
        && !value.equalsIgnoreCase("false")) {
      throw new InvalidArgumentException(
          "property %s must be true or false, not '%s'".formatted(key, value));
    }
    if (key.equals(TargetSize.PROPERTY)) {
      TargetSize.parse(value);
    } else if (folded.startsWith("delta.")) {
      try {
        KernelChecks.checkProperty(key, value);
      } catch (RuntimeException e) {
        // Alone, so that the message can name the property: some of Kernel's give only the value.
        throw new InvalidArgumentException(
            "property %s cannot be '%s': %s".formatted(key, value, Failures.reason(e)), e);
      }
    }
  }

  private static DataLayoutSpec partitioning(Layout layout) {
    return layout.partitioning().isEmpty()
        ? DataLayoutSpec.noDataLayout()
        : DataLayoutSpec.partitioned(
            layout.partitionColumns().stream()
                .map(io.delta.kernel.expressions.Column::new)
                .toList());
  }
}
