package dev.tarn.formats.delta;

import static java.util.Objects.requireNonNull;

import dev.tarn.api.ColumnChange;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.error.UnsupportedException;
import dev.tarn.api.maintenance.TableSize;
import dev.tarn.api.spi.Document;
import dev.tarn.api.table.TableDefinition;
import dev.tarn.core.format.Alteration;
import dev.tarn.core.format.Draft;
import dev.tarn.core.format.Placement;
import dev.tarn.core.format.Relocation;
import dev.tarn.core.format.Restored;
import dev.tarn.core.format.StagingFormat;
import dev.tarn.core.format.TableState;
import dev.tarn.formats.delta.catalog.CatalogManaged;
import dev.tarn.formats.delta.catalog.DeltaDocuments;
import dev.tarn.formats.rows.TableWriter;
import dev.tarn.formats.table.Failures;
import dev.tarn.formats.table.Glance;
import dev.tarn.storage.Location;
import dev.tarn.storage.Storage;
import dev.tarn.storage.local.LocalStorage;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Delta Lake tables, whose log is the truth about them.
 *
 * <p>Only a log that is new or has changed is read, and only then are Kernel's classes loaded. So
 * neither this class nor {@link LogFolder} and {@link LogMarks} may mention them.
 */
public final class DeltaFormat implements StagingFormat {
  /** The format's name in a table's definition. */
  public static final String NAME = "delta";

  private final Storage storage;

  public DeltaFormat(Storage storage) {
    this.storage = storage;
  }

  /** Whether a folder has a log with a commit in it. */
  public static boolean isIn(Storage storage, Location folder) throws IOException {
    return new LogFolder(storage, folder).holdsTable();
  }

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public Draft create(TableDefinition declared, Location location) {
    return new Draft() {
      @Override
      public TableState state() {
        return TableState.declared(declared);
      }

      @Override
      public boolean commitsItself() {
        return storage.reaches(location);
      }

      @Override
      public TableState write() {
        return writeLog(declared, location, null);
      }

      @Override
      public TableState writeAs(String user) {
        return writeLog(declared, location, user);
      }
    };
  }

  @Override
  public Optional<BooleanSupplier> watch(TableState current, Location location) {
    if (CatalogManaged.is(current)) {
      return Optional.of(() -> true);
    }
    if (!location.isLocal()) {
      return Optional.empty();
    }
    LogFolder folder = new LogFolder(LocalStorage.INSTANCE, location);
    LogMarks marks = new LogMarks(current.marks());
    return Optional.of(
        () -> folder.stamp().map(stamp -> marks.areCurrent(stamp, folder)).orElse(true));
  }

  @Override
  public Optional<TableSize> size(TableState state) throws IOException {
    Location location = Location.parse(requireNonNull(state.definition().location()));
    return LogTotals.of(new LogFolder(Glance.at(storage, location), location), state);
  }

  @Override
  public boolean isOwnDataFile(String name) {
    return TableWriter.isOwnName(name);
  }

  @Override
  public Draft alter(TableState current, Alteration alteration, Location location) {
    String attempt = "alter the Delta table at " + location;
    return Failures.explain(
        attempt,
        () -> {
          if (CatalogManaged.is(current)) {
            throw new UnsupportedException(
                "it is catalog-managed, so its description changes only with a commit. Alter it with an engine such as Spark; Tarn can only rename it");
          }
          List<ColumnChange> changes = columnChanges(alteration);
          if (storage.reaches(location)) {
            LogFolder folder = new LogFolder(storage, location);
            if (folder.holdsTable()) {
              return new DeltaAlter(attempt, folder, current, changes, alteration.result());
            }
            if (!current.marks().isEmpty()) {
              throw new InvalidArgumentException(
                  "its log is gone; restore the files or drop the table");
            }
          } else if (!changes.stream()
              .allMatch(ColumnChange.UpdateColumnComment.class::isInstance)) {
            throw new UnsupportedException(
                "no external location covers it, so its log cannot be written; add one, or change its columns with an engine such as Spark");
          }
          NewLog.requireStillPossible(current.definition(), alteration.result());
          return Draft.of(TableState.declared(alteration.result()));
        });
  }

  @Override
  public boolean wasWritten(TableState planned, Location location) {
    return Failures.explain(
        "recover the Delta table at " + location,
        () -> new LogMarks(planned.marks()).arrivedIn(new LogFolder(storage, location)));
  }

  /** A log names its files by relative paths. The Iceberg metadata that a writer adds does not. */
  @Override
  public Draft relocate(TableState state, Relocation relocation) {
    return Draft.of(DeltaDocuments.withoutConversion(state.moved(relocation)));
  }

  @Override
  public List<String> copiedFirst() {
    return List.of("_delta_log/_last_checkpoint", "_delta_log");
  }

  /** A catalog that gave out the versions of published commits again would fork the table. */
  @Override
  public Restored afterRestore(TableState state, Location location, boolean held) {
    if (!held || !CatalogManaged.is(state)) {
      return new Restored(state, false);
    }
    return Failures.explain(
        "restore the Delta table at " + location,
        () -> PublishedCommits.follow(state, new LogFolder(storage, location)));
  }

  private static List<ColumnChange> columnChanges(Alteration alteration) {
    if (!alteration.changes().stream().allMatch(ColumnChange.class::isInstance)) {
      throw new UnsupportedException("Delta has no indexes or enforced keys");
    }
    return alteration.changes().stream().map(ColumnChange.class::cast).toList();
  }

  private TableState writeLog(TableDefinition declared, Location location, @Nullable String user) {
    try {
      if (!storage.reaches(location)) {
        if (declared.columns().isEmpty()) {
          throw new InvalidArgumentException(
              "no external location covers it, so its log cannot be read and its columns must be given");
        }
        return TableState.declared(declared);
      }
      LogFolder folder = new LogFolder(storage, location);
      if (!folder.holdsTable()) {
        NewLog.create(new DeltaLog(folder), declared, user);
      }
      // If another writer made the log first, the declaration has to agree with theirs.
      return adopt(declared, folder);
    } catch (IOException | RuntimeException e) {
      throw Failures.of("create the Delta table at " + location, e);
    }
  }

  @Override
  public TableState register(TableDefinition declared, Location location) {
    try {
      if (storage.reaches(location)) {
        LogFolder folder = new LogFolder(storage, location);
        if (folder.stamp().isPresent() && folder.holdsTable()) {
          return adopt(declared, folder);
        }
      }
      return TableState.declared(declared);
    } catch (IOException | RuntimeException e) {
      throw Failures.of("register the Delta table at " + location, e);
    }
  }

  @Override
  public Optional<TableState> refresh(TableState known, Location location) {
    if (CatalogManaged.is(known) || !storage.reaches(location)) {
      return Optional.empty();
    }
    try {
      LogFolder folder = new LogFolder(storage, location);
      Optional<String> stamp = folder.stamp();
      if (stamp.isEmpty()
          || new LogMarks(known.marks()).areCurrent(stamp.get(), folder)
          || !folder.holdsTable()) {
        return Optional.empty();
      }
      return Optional.of(Descriptions.follow(known, new DeltaLog(folder).describe(), stamp.get()))
          .filter(state -> !state.equals(known));
    } catch (IOException | RuntimeException e) {
      throw Failures.of("load the Delta table at " + location, e);
    }
  }

  private static TableState adopt(TableDefinition declared, LogFolder folder) throws IOException {
    // The stamp is taken first, so that a change during the read shows at the next refresh.
    String stamp = folder.stamp().orElse("");
    LoggedTable logged = new DeltaLog(folder).describe();
    Contradictions.refuse(declared, logged);
    return Descriptions.follow(TableState.declared(declared), logged, stamp);
  }

  @Override
  public @Nullable String visitNeeded(
      TableState state, Location location, @Nullable String bookmark, Consumer<Location> visitor) {
    LogFolder folder = new LogFolder(storage, location);
    try {
      if (!storage.reaches(location)) {
        return "";
      }
      if (!folder.holdsTable()) {
        return null;
      }
      visitor.accept(folder.location());
      return VersionFiles.visitKept(
          folder,
          CatalogManaged.tail(state).orElse(null),
          bookmark,
          file -> Location.tryParseLiteral(file).ifPresent(visitor));
    } catch (IOException | RuntimeException e) {
      throw Failures.of("read the Delta table at " + location, e);
    }
  }

  @Override
  public Document document(TableState state) {
    return DeltaDocuments.document(state);
  }

  @Override
  public boolean documentNeedsFiles() {
    return false;
  }

  @Override
  public List<String> locationsIn(String request) {
    return request.isEmpty()
        ? List.of()
        : DeltaDocuments.externalLocation(request).stream().toList();
  }

  @Override
  public boolean isFollowUp(String request) {
    return DeltaDocuments.onlyPublishes(request);
  }

  @Override
  public Document stage(String request, Placement placement) {
    return DeltaDocuments.stage(placement);
  }

  @Override
  public Optional<UUID> stagedId(TableState state) {
    return DeltaDocuments.stagedId(state);
  }

  @Override
  public Draft create(String request, Placement placement) {
    return DeltaDocuments.create(
        request,
        declared -> register(declared, Location.parse(requireNonNull(declared.location()))));
  }

  /**
   * Where there is a log to follow, it has the last word on what a client reports: the next load
   * reads it.
   */
  @Override
  public Draft commit(TableState current, String request) {
    TableState next = DeltaDocuments.commit(current, request);
    Backfill.check(storage, current, next);
    return Draft.of(
        new TableState(next.definition(), new LogMarks(next.marks()).outdated().marks()));
  }
}
