package dev.tarn.cli.command;

import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.Page;
import dev.tarn.api.SchemaInfo;
import dev.tarn.api.Tarn;
import dev.tarn.api.error.NotFoundException;
import dev.tarn.api.error.TarnException;
import dev.tarn.api.error.UnsupportedException;
import dev.tarn.api.table.TableInfo;
import dev.tarn.cli.console.Console;
import dev.tarn.cli.console.DeclinedException;
import dev.tarn.cli.console.OutputClosedException;
import dev.tarn.cli.console.TerminalText;
import dev.tarn.engine.progress.Observer;
import dev.tarn.engine.progress.Progress;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The table that a name stands for, or all the tables of a schema or a catalog. */
final class ChosenTables {
  private final Tarn tarn;
  private final List<Name> names = new ArrayList<>();
  private final Map<Name, TarnException> unlisted = new LinkedHashMap<>();
  private @Nullable TableInfo single;

  /** What to do with each table. */
  interface Work {
    void run(TableInfo table, Observer observer);
  }

  /** Hears of a table, or of a schema that cannot be listed, that the work was not done on. */
  interface Omissions {
    void add(Name name, boolean failed, String reason);
  }

  ChosenTables(Tarn tarn, Name name) {
    this.tarn = tarn;
    if (name.size() <= 3) {
      collect(name);
      return;
    }
    try {
      single = tarn.tables().load(name);
    } catch (NotFoundException missing) {
      if (missing.kind() != ObjectKind.TABLE
          || schemasIn(name.parent()).stream().noneMatch(name::equals)) {
        throw missing;
      }
      collect(name);
    }
  }

  boolean isSingle() {
    return single != null;
  }

  private void collect(Name parent) {
    if (parent.size() > 2) {
      Page.all(page -> tarn.tables().names(parent, page))
          .forEach(table -> names.add(parent.child(table)));
    }
    for (Name schema : schemasIn(parent)) {
      try {
        collect(schema);
      } catch (TarnException e) {
        unlisted.put(schema, e);
      }
    }
  }

  private List<Name> schemasIn(Name parent) {
    try {
      return Page.all(page -> tarn.schemas().list(parent, page)).stream()
          .map(SchemaInfo::name)
          .toList();
    } catch (UnsupportedException noNesting) {
      return List.of();
    }
  }

  /** The failure of a table that was named by itself is thrown. Among many it stops no other. */
  void forEach(Observer observer, Work work, Omissions omissions) {
    if (single != null) {
      work.run(single, observer);
      return;
    }
    unlisted.forEach((schema, failure) -> omit(schema, failure, omissions));
    for (int i = 0; i < names.size(); i++) {
      Name name = names.get(i);
      Observer named =
          naming(observer, "%s (%s of %s)".formatted(name.display(), i + 1, names.size()));
      try {
        TableInfo table;
        try (Progress progress = named.begin("Opening")) {
          progress.advance(0, 0);
          table = tarn.tables().load(name);
        }
        work.run(table, named);
      } catch (DeclinedException | OutputClosedException stopped) {
        throw stopped;
      } catch (RuntimeException e) {
        omit(name, e, omissions);
      }
    }
  }

  private static void omit(Name name, RuntimeException failure, Omissions omissions) {
    boolean skipped = failure instanceof UnsupportedException;
    omissions.add(
        name,
        !skipped,
        failure instanceof TarnException known
            ? Console.withoutPointer(known.getMessage())
            : "Unexpected failure: " + failure);
  }

  private static Observer naming(Observer observer, String table) {
    return new Observer() {
      @Override
      public void remark(String text) {
        observer.remark(text);
      }

      @Override
      public Progress begin(String activity) {
        return observer.begin(activity + " " + TerminalText.harmless(table));
      }
    };
  }
}
