package dev.tarn.formats.rows;

import dev.tarn.api.Name;
import dev.tarn.api.maintenance.TableStatistics;
import dev.tarn.formats.table.Analysis;
import dev.tarn.formats.table.Failures;
import dev.tarn.formats.table.Retention;
import dev.tarn.formats.table.TableVersion;
import java.util.Optional;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** A table's {@link Analysis}, with its failures explained and its commits in the change log. */
public final class StoredStatistics {
  private final Name table;
  private final Analysis analysis;
  private final LongConsumer report;

  StoredStatistics(Name table, Analysis analysis, LongConsumer report) {
    this.table = table;
    this.analysis = analysis;
    this.report = report;
  }

  public Analysis analysis() {
    return analysis;
  }

  public Optional<TableStatistics> read() {
    return Failures.explain(attempt("read"), analysis::read);
  }

  /** Gives the version that this has committed, if the format needs one. */
  public @Nullable Long write(TableStatistics statistics) {
    return reported(Failures.explain(attempt("store"), () -> analysis.write(statistics)));
  }

  /** As {@link Analysis#forgetBounds}. */
  public void forgetBounds(Retention retention) {
    reported(Failures.explain(attempt("expire"), () -> analysis.forgetBounds(retention)));
  }

  private @Nullable Long reported(Analysis.Written written) {
    if (written.bypassedCatalog()) {
      report.accept(written.version());
    }
    return written.version() == TableVersion.NONE ? null : written.version();
  }

  private String attempt(String verb) {
    return "%s the statistics of table %s".formatted(verb, table.display());
  }
}
