package dev.tarn.embedded;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.api.error.UnauthenticatedException;
import dev.tarn.core.principals.SignIns;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TokenExpiryTest {
  @TempDir Path folder;

  @Test
  void tokensExpireAndAServerWithNoAdministratorMakesOne() {
    String first;
    String derived;
    try (TestLakehouse lake = new TestLakehouse(folder, 0)) {
      SignIns signIns = lake.lakehouse.signIns();
      first = signIns.ensureAdministrator().orElseThrow();
      derived = signIns.derive(signIns.identify(first), Duration.ofHours(1)).secret();
    }
    try (TestLakehouse lake = new TestLakehouse(folder, 89)) {
      SignIns signIns = lake.lakehouse.signIns();
      assertThat(signIns.identify(first).token().administrator()).isTrue();
      assertThat(signIns.ensureAdministrator()).isEmpty();
      assertThatThrownBy(() -> signIns.identify(derived)).hasMessageContaining("expired");
      lake.lakehouse.tidy(() -> false);
      assertThatThrownBy(() -> signIns.identify(derived)).hasMessageContaining("not known");
    }
    try (TestLakehouse lake = new TestLakehouse(folder, 91)) {
      assertThatThrownBy(() -> lake.lakehouse.signIns().identify(first))
          .isInstanceOf(UnauthenticatedException.class)
          .hasMessageContaining("expired");
      assertThat(lake.lakehouse.signIns().ensureAdministrator()).isPresent();
    }
  }
}
