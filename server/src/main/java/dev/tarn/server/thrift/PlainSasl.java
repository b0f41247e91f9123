package dev.tarn.server.thrift;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tarn.api.error.TarnException;
import dev.tarn.api.error.UnauthenticatedException;
import java.io.IOException;
import java.util.function.Consumer;

/** Thrift's SASL handshake, for the mechanism PLAIN. The password is a token. */
final class PlainSasl {
  /** The first byte of a handshake. */
  static final int START = 1;

  private static final int BAD = 3;
  private static final int COMPLETE = 5;
  private static final int LONGEST = 32 << 10;

  private PlainSasl() {}

  /** Returns the client's token once {@code check} has taken it, or tells the client why not. */
  static String signIn(Wire wire, Consumer<String> check) throws IOException {
    String mechanism = receive(wire);
    // A client sends both before it reads, and would miss a refusal that came between them.
    String[] identities = receive(wire).split("\0", -1);
    try {
      if (!mechanism.equals("PLAIN") || identities.length != 3) {
        throw new UnauthenticatedException(
            "This server takes only the SASL mechanism PLAIN, with a token as the password.");
      }
      check.accept(identities[2]);
    } catch (TarnException e) {
      send(wire, BAD, e.getMessage());
      throw new IOException(e);
    }
    send(wire, COMPLETE, "");
    wire.useFrames();
    return identities[2];
  }

  private static String receive(Wire wire) throws IOException {
    wire.in().readByte();
    int length = wire.in().readInt();
    if (length < 0 || length > LONGEST) {
      throw new IOException("A SASL message is too long.");
    }
    return new String(wire.in().readNBytes(length), UTF_8);
  }

  private static void send(Wire wire, int status, String text) throws IOException {
    byte[] bytes = text.getBytes(UTF_8);
    wire.out().writeByte(status);
    wire.out().writeInt(bytes.length);
    wire.out().write(bytes);
    wire.out().flush();
  }
}
