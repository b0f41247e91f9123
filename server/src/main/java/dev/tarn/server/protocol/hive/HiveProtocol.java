package dev.tarn.server.protocol.hive;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tarn.api.error.TarnException;
import dev.tarn.server.http.Call;
import dev.tarn.server.http.Protocol;
import dev.tarn.server.http.Reply;
import dev.tarn.server.http.Routes;
import dev.tarn.server.thrift.Messages;
import java.util.List;

/** The metastore's HTTP transport, in which each request's body is one call. */
public record HiveProtocol(HiveService service) implements Protocol {
  @Override
  public String name() {
    return service.name();
  }

  @Override
  public List<String> prefixes() {
    return List.of("/metastore");
  }

  @Override
  public void addRoutes(Routes routes) {
    routes.add("POST", "", this::answer);
    // Hive's client puts its server's pattern in the URL, star and all.
    routes.add("POST", "/*", this::answer);
  }

  @Override
  public Reply render(TarnException failure) {
    return render(HiveError.status(failure), failure.getMessage());
  }

  @Override
  public Reply render(int status, String message) {
    return Reply.of(status, "text/plain; charset=utf-8", message.getBytes(UTF_8));
  }

  private Reply answer(Call call) {
    return Reply.of(
        200, "application/x-thrift", Messages.answer(service, call.bytes(), call::tarn));
  }
}
