package dev.tarn.acceptance;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;

/** How a process ended, and what it printed. */
public record Outcome(int status, String out, String err) {
  /** Asserts an exit status of 0. */
  public Outcome succeeded() {
    assertEquals(0, status, err);
    return this;
  }

  /** Asserts a failure that is explained in a line or two, which hold all of {@code phrases}. */
  public void failed(String... phrases) {
    assertEquals(1, status, err);
    assertTrue(err.lines().count() <= 2, err);
    assertFalse(err.contains("Exception"), err);
    for (String phrase : phrases) {
      assertTrue(err.contains(phrase), () -> "'%s' is not in: %s".formatted(phrase, err));
    }
  }

  /** The lines of standard output, of a process that must have succeeded. */
  public List<String> lines() {
    return succeeded().out.lines().toList();
  }
}
