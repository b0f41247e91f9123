package dev.tarn.server.worker;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tarn.api.error.TarnException;
import dev.tarn.json.Failure;
import dev.tarn.json.Json;
import dev.tarn.json.ModelJson;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;

/**
 * A message on a worker's standard input or output. The pipes give back-pressure, and each side
 * learns of the other's death.
 *
 * @param task the number of the task that it concerns, since a STOP can come too late
 */
@SuppressWarnings("ArrayRecordComponent")
record Frame(Kind kind, int task, byte[] bytes) {
  static final int MAX_BYTES = 64 << 20;

  enum Kind {
    // From the server.
    PROPERTIES,
    TASK,
    ANSWER,
    REFUSAL,
    STOP,
    // From the worker. The last four end a task.
    OUTPUT,
    QUESTION,
    DONE,
    FAILED,
    OUT_OF_MEMORY,
    OUT_OF_SPACE
  }

  static Frame of(Kind kind, int task) {
    return new Frame(kind, task, new byte[0]);
  }

  static Frame of(Kind kind, int task, JsonNode json) {
    return new Frame(kind, task, Json.bytes(json));
  }

  static Frame of(Kind kind, int task, TarnException failure) {
    return of(kind, task, ModelJson.write(Failure.of(failure)));
  }

  /** A JVM that crashes prints its report among the frames. */
  static Frame read(DataInputStream in) throws IOException {
    int kind = in.readUnsignedByte();
    int task = in.readInt();
    int length = in.readInt();
    if (kind >= Kind.values().length || length < 0 || length > MAX_BYTES) {
      throw new IOException("Something else than a frame has come");
    }
    byte[] bytes = new byte[length];
    in.readFully(bytes);
    return new Frame(Kind.values()[kind], task, bytes);
  }

  @SuppressWarnings("EnumOrdinal") // Both sides are the same program.
  void write(DataOutputStream out) throws IOException {
    synchronized (out) {
      out.writeByte(kind.ordinal());
      out.writeInt(task);
      out.writeInt(bytes.length);
      out.write(bytes);
      out.flush();
    }
  }

  JsonNode json() {
    return Json.parse(bytes, "A worker's message");
  }

  TarnException failure() {
    return ModelJson.read(json(), Failure.class).toException();
  }
}
