package dev.tarn.server.protocol.ui;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.tarn.server.http.Call;
import dev.tarn.server.http.Reply;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Arrays;

/** The files that pages load, all from the class path. */
final class Assets {
  private static final String SCRIPT = "text/javascript; charset=utf-8";

  private Assets() {}

  static Reply serve(Call call) {
    String name = call.segment("asset");
    return switch (name) {
      case "tarn.css" -> reply(call, name, "text/css; charset=utf-8");
      case "tarn.js" -> reply(call, name, SCRIPT);
      case "tarn.svg" -> reply(call, name, "image/svg+xml");
      case "htmx.js" ->
          reply(
              call,
              "/META-INF/resources/webjars/htmx.org/" + htmxVersion() + "/dist/htmx.min.js",
              SCRIPT);
      default -> Reply.empty(404);
    };
  }

  private static Reply reply(Call call, String resource, String type) {
    byte[] content = read(resource);
    String tag = '"' + Integer.toHexString(Arrays.hashCode(content)) + '"';
    return (tag.equals(call.header("If-None-Match"))
            ? Reply.empty(304)
            : Reply.of(200, type, content))
        .withHeader("ETag", tag)
        .withHeader("Cache-Control", "max-age=300");
  }

  private static String htmxVersion() {
    return new String(read("/META-INF/maven/org.webjars.npm/htmx.org/pom.properties"), UTF_8)
        .replaceFirst("(?ms).*^version=(\\S+).*", "$1");
  }

  private static byte[] read(String resource) {
    try (InputStream in = requireNonNull(Assets.class.getResourceAsStream(resource), resource)) {
      return in.readAllBytes();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
