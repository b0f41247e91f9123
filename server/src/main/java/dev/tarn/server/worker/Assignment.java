package dev.tarn.server.worker;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;

/** A {@link Task}, as its worker sees it. */
public final class Assignment {
  /** The server holds one part of each task's output at a time. */
  private static final int PART_BYTES = 1 << 20;

  private final Frame task;
  private final DataOutputStream server;
  private volatile CompletableFuture<Frame> answered = new CompletableFuture<>();
  private volatile Runnable stop = () -> {};

  Assignment(Frame task, DataOutputStream server) {
    this.task = task;
    this.server = server;
  }

  public JsonNode request() {
    return task.json();
  }

  /** Each write goes to {@link Task#receive}, and blocks while that is behind. */
  public OutputStream output() {
    return new OutputStream() {
      @Override
      public void write(int value) throws IOException {
        write(new byte[] {(byte) value}, 0, 1);
      }

      @Override
      public void write(byte[] bytes, int offset, int length) throws IOException {
        for (int from = offset; from < offset + length; from += PART_BYTES) {
          byte[] part =
              Arrays.copyOfRange(bytes, from, Math.min(offset + length, from + PART_BYTES));
          new Frame(Frame.Kind.OUTPUT, number(), part).write(server);
        }
      }
    };
  }

  /** Gives what {@link Task#answer} does. */
  public synchronized JsonNode ask(JsonNode question) {
    answered = new CompletableFuture<>();
    try {
      Frame.of(Frame.Kind.QUESTION, number(), question).write(server);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    Frame answer = answered.join();
    if (answer.kind() == Frame.Kind.REFUSAL) {
      throw answer.failure();
    }
    return answer.json();
  }

  /**
   * Once the task is to stop, {@code action} runs again and again on another thread. A worker whose
   * task does not end soon after is killed.
   */
  public void whenStopped(Runnable action) {
    stop = action;
  }

  int number() {
    return task.task();
  }

  void hear(Frame frame) {
    if (frame.kind() == Frame.Kind.STOP) {
      stop.run();
    } else {
      answered.complete(frame);
    }
  }
}
