package dev.tarn.logstore;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.lang.reflect.InvocationTargetException;
import java.time.Duration;
import java.util.Base64;
import java.util.Properties;
import java.util.concurrent.locks.LockSupport;

/**
 * The application that a server hands to {@code spark-submit}. It reads a line of settings from
 * standard input, and runs their one statement. It calls Spark by reflection, so it fits any
 * version.
 */
public final class SparkDriver {
  private static final String EXTENSIONS = "spark.sql.extensions";

  /** Less than a job's lease, after which another runner may begin. */
  private static final Duration SILENCE = Duration.ofSeconds(15);

  private static volatile long heardAt = System.nanoTime();

  private SparkDriver() {}

  public static void main(String[] arguments) throws IOException, ReflectiveOperationException {
    BufferedReader server = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    Properties settings = new Properties();
    settings.load(new ByteArrayInputStream(Base64.getDecoder().decode(server.readLine())));
    endWith(server);

    String statement = (String) settings.remove("tarn.statement");
    String own = System.getProperty(EXTENSIONS, "");
    if (!own.isEmpty()) {
      String ours = settings.getProperty(EXTENSIONS);
      settings.setProperty(EXTENSIONS, own.contains(ours) ? own : own + "," + ours);
    }
    System.getProperties().putAll(settings);
    try {
      Object builder =
          Class.forName("org.apache.spark.sql.SparkSession").getMethod("builder").invoke(null);
      Object session = call(builder, "getOrCreate");
      try {
        call(
            session.getClass().getMethod("sql", String.class).invoke(session, statement),
            "collect");
      } finally {
        call(session, "stop");
      }
    } catch (InvocationTargetException e) {
      // The server keeps the last lines.
      System.err.println(e.getCause());
      Runtime.getRuntime().halt(1);
    }
    System.exit(0);
  }

  private static Object call(Object target, String method) throws ReflectiveOperationException {
    return target.getClass().getMethod(method).invoke(target);
  }

  /** Ends this process when the server has gone, or has fallen silent. */
  private static void endWith(BufferedReader server) {
    inBackground(
        () -> {
          try {
            while (server.read() >= 0) {
              heardAt = System.nanoTime();
            }
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
        });
    inBackground(
        () -> {
          while (System.nanoTime() - heardAt < SILENCE.toNanos()) {
            LockSupport.parkNanos(Duration.ofMillis(500).toNanos());
          }
        });
  }

  private static void inBackground(Runnable waiting) {
    Thread thread =
        new Thread(
            () -> {
              try {
                waiting.run();
              } finally {
                Runtime.getRuntime().halt(1);
              }
            },
            "tarn-server-watch");
    thread.setDaemon(true);
    thread.start();
  }
}
