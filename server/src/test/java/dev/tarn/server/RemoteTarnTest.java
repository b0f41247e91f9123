package dev.tarn.server;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.api.Tarn;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.error.UnavailableException;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class RemoteTarnTest extends TarnContract {
  private TestServer server;

  @BeforeEach
  void start() {
    server = new TestServer(folder.resolve("data"));
    tarn = Tarn.connect(server.url() + "/");
  }

  @AfterEach
  void stop() {
    server.close();
  }

  @Test
  void aServerThatHasStoppedIsUnavailableAndNothingIsInDoubt() {
    tarn.metalakes().load("default");
    server.close();

    assertThatThrownBy(() -> tarn.metalakes().create("lake", null, Map.of()))
        .isInstanceOf(UnavailableException.class)
        .hasMessageContaining(server.url());
  }

  @Test
  void anAddressThatIsNotTarnsSaysSo() {
    assertThatThrownBy(
            () -> Tarn.connect(server.url() + "/api/2.1/unity-catalog").metalakes().load("default"))
        .hasMessageContaining("does not answer as a Tarn server does");
    assertThatThrownBy(() -> Tarn.connect("localhost:8090"))
        .isInstanceOf(InvalidArgumentException.class);
  }
}
