package dev.tarn.cli.console;

import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The three standard streams. */
public enum Channel {
  IN('0'),
  OUT('1'),
  ERR('2');

  private final char descriptor;

  Channel(char descriptor) {
    this.descriptor = descriptor;
  }

  /** The streams whose file descriptors are among the digits. */
  public static Set<Channel> numbered(String digits) {
    return Stream.of(values())
        .filter(channel -> digits.indexOf(channel.descriptor) >= 0)
        .collect(Collectors.toUnmodifiableSet());
  }
}
