package dev.tarn.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Compiles and runs the examples of the Java API's manual. */
class JavaManualTest {
  private static final Pattern EXAMPLE = Pattern.compile("```java\n(.*?)```", Pattern.DOTALL);

  @TempDir static Path classes;
  @TempDir Path data;

  /** The first example is the imports, the second is methods, and the rest are statements. */
  @BeforeAll
  static void compile() throws IOException {
    List<String> examples =
        EXAMPLE
            .matcher(Files.readString(Path.of("../docs/java.md")))
            .results()
            .map(example -> example.group(1))
            .toList();
    Path source =
        Files.writeString(
            classes.resolve("Manual.java"),
            """
        %s
        public class Manual implements java.util.function.Consumer<Object> {
          %s
          public void accept(Object place) {
            try (Tarn tarn = place instanceof Path folder ? inProcess(folder) : onServer((String) place)) {
              %s
            }
          }
        }
        """
                .formatted(
                    examples.get(0),
                    examples.get(1),
                    String.join("", examples.subList(2, examples.size()))));
    ByteArrayOutputStream errors = new ByteArrayOutputStream();
    int status =
        ToolProvider.getSystemJavaCompiler()
            .run(
                null,
                null,
                errors,
                "-proc:none",
                "-cp",
                System.getProperty("java.class.path"),
                source.toString());
    assertThat(status).as(errors.toString(UTF_8)).isZero();
  }

  @Test
  void theExamplesRunOnAServer() throws Exception {
    try (TestServer server = new TestServer(data)) {
      run(server.url());
    }
  }

  @Test
  void theExamplesRunInProcess() throws Exception {
    run(data);
  }

  private static void run(Object place) throws Exception {
    try (URLClassLoader loader = new URLClassLoader(new URL[] {classes.toUri().toURL()})) {
      loader.setDefaultAssertionStatus(true);
      Class<?> manual = loader.loadClass("Manual");
      assertThat(manual.desiredAssertionStatus()).isTrue();
      manual.getMethod("accept", Object.class).invoke(manual.getConstructor().newInstance(), place);
    }
  }
}
