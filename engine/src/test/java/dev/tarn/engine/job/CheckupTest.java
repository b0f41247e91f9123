package dev.tarn.engine.job;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.api.maintenance.MaintenanceTask;
import dev.tarn.api.maintenance.Vacuum;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class CheckupTest {
  private static final Instant NOW = Instant.parse("2030-01-31T00:00:00Z");
  private static final List<MaintenanceTask> VACUUM = List.of(Vacuum.DEFAULT);

  @Test
  void aQuietTableIsLookedAtWhenAnOldVersionFallsDueAndEverMoreRarely() {
    assertThat(Checkup.next(List.of(day(-20), day(-5)), VACUUM, NOW)).isEqualTo(day(2));
    assertThat(Checkup.next(List.of(day(-20), day(-8)), VACUUM, NOW)).isEqualTo(day(8));
    assertThat(Checkup.next(List.of(day(-20), NOW), VACUUM, NOW)).isEqualTo(NOW.plusSeconds(3600));
    assertThat(Checkup.next(List.of(day(-900), day(-500)), VACUUM, NOW)).isNull();
    assertThat(
            Checkup.next(
                List.of(day(-900), day(-500)),
                List.of(new Vacuum(Duration.ofDays(730), false, false)),
                NOW))
        .isEqualTo(day(230));
  }

  private static Instant day(int days) {
    return NOW.plus(Duration.ofDays(days));
  }
}
