package dev.tarn.server.protocol.hive;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.api.Name;
import dev.tarn.api.error.NotFoundException;
import dev.tarn.api.error.UnavailableException;
import java.time.Instant;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class LocksTest {
  private static final Name TABLE = Name.of("default", "main", "default", "t");

  private Instant now = Instant.EPOCH;
  private final Locks locks = new Locks(() -> now);

  @Test
  void aLockPassesToTheNextInLineWhenItIsReleasedOrExpires() {
    long first = locks.request(TABLE, "ann", "");
    long second = locks.request(TABLE, "bob", "");
    long third = locks.request(TABLE, "ann", "");
    assertThat(locks.renew(third, "ann")).isFalse();
    assertThat(locks.renew(first, "ann")).isTrue();
    assertThat(locks.renew(locks.request(TABLE.parent().child("u"), "ann", ""), "ann")).isTrue();
    assertThatThrownBy(() -> locks.release(first, "bob")).isInstanceOf(NotFoundException.class);

    locks.release(first, "ann");
    assertThat(locks.renew(second, "bob")).isTrue();
    now = now.plus(Locks.TIMEOUT);
    assertThat(locks.renew(third, "ann")).isFalse();
    now = now.plusSeconds(1);

    assertThat(locks.renew(third, "ann")).isTrue();
    assertThatThrownBy(() -> locks.renew(second, "bob")).isInstanceOf(NotFoundException.class);
  }

  @Test
  void oneUsersLocksAreBoundedAndLeaveRoomForAnothers() {
    IntStream.range(0, Locks.MOST_PER_USER).forEach(i -> locks.request(TABLE, "ann", ""));

    assertThatThrownBy(() -> locks.request(TABLE, "ann", ""))
        .isInstanceOf(UnavailableException.class);
    assertThat(locks.request(TABLE, "bob", "")).isPositive();
  }
}
