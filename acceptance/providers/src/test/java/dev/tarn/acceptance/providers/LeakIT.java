package dev.tarn.acceptance.providers;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.UnixOperatingSystemMXBean;
import dev.tarn.api.CatalogDefinition;
import dev.tarn.api.DropMode;
import dev.tarn.api.Name;
import dev.tarn.api.Tarn;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Counts in this process, which holds the lakehouse as a server would. */
class LeakIT {
  private static final int CATALOGS = 1000;

  /**
   * What the libraries start lazily, once. The least leak of any one kind of catalog is far more.
   */
  private static final int SLACK = 40;

  @Test
  void aThousandCatalogsLeaveNoThreadsConnectionsOrClasses(@TempDir Path folder) {
    List<CatalogDefinition> kinds = Definitions.all();
    try (Tarn tarn = Tarn.open(folder)) {
      // Java makes a class for a reflective call once that has been made 15 times.
      useAndDrop(tarn, kinds, 17 * kinds.size());
      Counts before = Counts.now();

      useAndDrop(tarn, kinds, CATALOGS);

      Counts after = Counts.now();
      System.out.printf("%s catalogs: from %s to %s%n", CATALOGS, before, after);
      assertThat(after.threads()).isLessThan(before.threads() + SLACK);
      assertThat(after.descriptors()).isLessThan(before.descriptors() + SLACK);
      assertThat(after.classes()).isLessThan(before.classes() + SLACK);
    }
  }

  private static void useAndDrop(Tarn tarn, List<CatalogDefinition> kinds, int count) {
    for (int i = 0; i < count; i++) {
      Name catalog = Name.of(Tarn.DEFAULT_METALAKE, SharedServers.fresh("brief"));
      tarn.catalogs().create(catalog, kinds.get(i % kinds.size()));
      Definitions.askTheSource(tarn, catalog);
      tarn.catalogs().drop(catalog, DropMode.FORCE);
    }
  }

  /** A connection is a file descriptor. */
  private record Counts(int threads, long descriptors, int classes) {
    static Counts now() {
      return new Counts(
          ManagementFactory.getThreadMXBean().getThreadCount(),
          ((UnixOperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean())
              .getOpenFileDescriptorCount(),
          ManagementFactory.getClassLoadingMXBean().getLoadedClassCount());
    }
  }
}
