package dev.tarn.core.jobs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.core.store.body.ReminderBody.Commits;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Test;

class PaceTest {
  private static final Pace PACE = new Pace(Duration.ofMinutes(1), Duration.ofSeconds(30));

  @Test
  void aTableIsCheckedOnceItRestsOrHasNotForTenTimesAsLong() {
    assertThat(PACE.settled(new Commits(minute(0), minute(3)))).isEqualTo(minute(4));
    assertThat(PACE.settled(new Commits(minute(0), minute(30)))).isEqualTo(minute(10));
  }

  @Test
  void waitsDoubleUpToADay() {
    assertThat(PACE.after(5)).hasMinutes(8);
    assertThat(PACE.after(1_000)).hasDays(1);
  }

  private static Instant minute(int number) {
    return Instant.EPOCH.plus(Duration.ofMinutes(number));
  }
}
