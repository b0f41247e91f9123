package dev.tarn.core.store.body;

import dev.tarn.api.ObjectKind;
import dev.tarn.api.maintenance.Statistics;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The custom statistics of a table and of its partitions. */
public record StatisticsBody(
    ObjectKind of, List<String> path, @Nullable String sourceId, List<Statistics.Custom> custom)
    implements AttachmentBody {
  @Override
  public ObjectKind kind() {
    return ObjectKind.STATISTICS;
  }

  @Override
  public AttachmentBody at(List<String> path, @Nullable String sourceId) {
    return new StatisticsBody(of, path, sourceId, custom);
  }
}
