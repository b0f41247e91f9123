package dev.tarn.acceptance;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.regex.Pattern;

/** A process that a test started. It prints to files, so it never waits for a reader. */
final class Child {
  private static final Duration POLL = Duration.ofMillis(10);

  private final List<String> command;
  private final Path out;
  private final Path err;
  private final Process process;

  Child(ProcessBuilder builder, Path folder) {
    command = List.copyOf(builder.command());
    try {
      out = Files.createTempFile(folder, "process", ".out");
      err = Files.createTempFile(folder, "process", ".err");
      process = builder.redirectOutput(out.toFile()).redirectError(err.toFile()).start();
      process.getOutputStream().close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  String awaitFirstLine() {
    await(() -> !process.isAlive() || read(out).contains("\n"));
    return read(out)
        .lines()
        .findFirst()
        .orElseThrow(() -> new AssertionError(command + " ended, and said: " + read(err)));
  }

  /** Waits for a line of standard output that holds some text. */
  String awaitLineWith(String text) {
    await(() -> !process.isAlive() || read(out).matches("(?s).*" + Pattern.quote(text) + ".*\n"));
    return read(out)
        .lines()
        .filter(line -> line.contains(text))
        .findFirst()
        .orElseThrow(
            () -> new AssertionError(command + " ended, and said: " + read(out) + read(err)));
  }

  Outcome awaitEnd() {
    await(() -> !process.isAlive());
    return new Outcome(process.exitValue(), read(out), read(err));
  }

  /** Sends SIGTERM. Under a wrapper such as strace, it goes to the program that is wrapped. */
  void terminate() {
    // A server's own children are its workers.
    boolean isWrapper = !process.info().command().orElse("").endsWith("/java");
    process.children().filter(child -> isWrapper).findFirst().orElse(process.toHandle()).destroy();
  }

  /** Sends SIGKILL, to all that the process started too. */
  void kill() {
    killChildren();
    process.destroyForcibly();
  }

  void killChildren() {
    process.descendants().forEach(ProcessHandle::destroyForcibly);
  }

  private void await(BooleanSupplier condition) {
    if (!Patience.await(POLL, condition)) {
      kill();
      throw new AssertionError(command + " hung, and said: " + read(err));
    }
  }

  private static String read(Path file) {
    try {
      // Unlike readString, this puts up with a character that is only half written.
      return new String(Files.readAllBytes(file), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
