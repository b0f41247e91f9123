package dev.tarn.cli;

import dev.tarn.cli.console.Channel;
import dev.tarn.cli.console.Console;
import dev.tarn.cli.console.MidRowOutput;
import dev.tarn.json.Json;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.nio.file.Path;

/** The entry point that {@code bin/tarn} starts. */
public final class Main {
  private Main() {}

  public static void main(String[] arguments) {
    warmUp();
    // System.out hides failures such as a full disk, so data goes straight to the descriptor.
    // Whatever a library prints must not land among it.
    System.setOut(System.err);
    Console console =
        new Console(
            System.in,
            new MidRowOutput(new FileOutputStream(FileDescriptor.out)),
            System.err,
            System.getenv(),
            Path.of("").toAbsolutePath(),
            Channel.numbered(System.getProperty("tarn.terminals", "")));
    System.exit(new Program(System.getProperty("tarn.program", "tarn"), console).run(arguments));
  }

  /**
   * Nearly every command searches the whole class path, which opens each jar, and parses JSON.
   * Another core can prepare both while this one reads the arguments.
   */
  static void warmUp() {
    Thread thread =
        new Thread(
            () -> {
              Json.parse(new byte[0], "Nothing");
              ClassLoader.getSystemResource("no such resource");
            },
            "tarn-warm-up");
    thread.setDaemon(true);
    thread.start();
  }
}
