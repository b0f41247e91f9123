package dev.tarn.acceptance.providers;

import dev.tarn.acceptance.Server;
import dev.tarn.acceptance.Shell;
import dev.tarn.api.Tarn;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/** The servers that all tests share. Each starts when it is first used, and ends with the JVM. */
final class SharedServers {
  private static final Path ROOT = unchecked(() -> Files.createTempDirectory("tarn-providers"));
  private static final AtomicInteger NUMBERS = new AtomicInteger();

  static final MetastoreService METASTORE = new MetastoreService();
  static final TarnMetastore ENDPOINT = new TarnMetastore();
  static final SqlService POSTGRES = new PostgresService();
  static final SqlService MYSQL =
      MySqlService.PROGRAM.isEmpty() ? new MariaDbService() : new MySqlService();
  static final KafkaService KAFKA = new KafkaService();
  static final List<Service> SERVICES = List.of(METASTORE, KAFKA, POSTGRES, MYSQL);

  // Only imports use these.
  static final UnityService UNITY = new UnityService();
  static final IcebergRestService ICEBERG_REST = new IcebergRestService();

  static final Shell SHELL = new Shell(folder("tarn"));
  static final Server SERVER = SHELL.serve();
  static final Tarn TARN = Tarn.connect(SERVER.url());

  static {
    SHELL.export("TARN_SERVER", SERVER.url());
    Runtime.getRuntime().addShutdownHook(new Thread(SharedServers::close));
  }

  private SharedServers() {}

  /** A name that nothing has had before. */
  static String fresh(String stem) {
    return stem + NUMBERS.incrementAndGet();
  }

  static Path folder(String stem) {
    return unchecked(() -> Files.createDirectory(ROOT.resolve(fresh(stem))));
  }

  static <T> T unchecked(Callable<T> work) {
    try {
      return work.call();
    } catch (RuntimeException e) {
      throw e;
    } catch (Exception e) {
      throw new IllegalStateException(e);
    }
  }

  private static void close() {
    SERVER.close();
    ENDPOINT.stop();
    Stream.concat(SERVICES.stream(), Stream.of(UNITY, ICEBERG_REST))
        .parallel()
        .forEach(Service::stop);
    try (Stream<Path> files = Files.walk(ROOT)) {
      for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(file);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
