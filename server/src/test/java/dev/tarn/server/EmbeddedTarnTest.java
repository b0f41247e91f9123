package dev.tarn.server;

import dev.tarn.api.Tarn;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

class EmbeddedTarnTest extends TarnContract {
  @BeforeEach
  void open() {
    tarn = Tarn.open(folder.resolve("data"));
  }

  @AfterEach
  void close() {
    tarn.close();
  }
}
