package dev.tarn.acceptance;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.net.URLDecoder;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Predicate;

/**
 * Stands before an HTTP server on this machine, and answers chosen requests as a test says. It
 * passes bytes on as they came, so that signatures hold, and serves one request a connection.
 */
public final class FaultyProxy implements AutoCloseable {
  /** In place of an answer, this cuts the connection. */
  public static final String NO_ANSWER = "";

  private final int upstreamPort;
  private final ServerSocket listener;
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final List<Rule> rules = new CopyOnWriteArrayList<>();

  /** Gives the whole answer to a request, a character for each byte. */
  public interface Fault {
    String answer(Request request) throws IOException;
  }

  /** A request, with a character of its body for each byte. */
  public record Request(String method, String target, List<String> headers, String body) {
    public String path() {
      return URI.create(target).getPath();
    }

    public Optional<String> header(String name) {
      return headers.stream()
          .filter(line -> line.regionMatches(true, 0, name + ":", 0, name.length() + 1))
          .map(line -> line.substring(name.length() + 1).strip())
          .findFirst();
    }

    /** A field of the query, or of a form in the body. */
    public Optional<String> field(String name) {
      String fields = method.equals("POST") ? body : target.substring(target.indexOf('?') + 1);
      return List.of(fields.split("&")).stream()
          .filter(pair -> pair.startsWith(name + "="))
          .map(pair -> URLDecoder.decode(pair.substring(name.length() + 1), UTF_8))
          .findFirst();
    }
  }

  private record Rule(Predicate<Request> applies, Fault fault) {}

  public FaultyProxy(String upstream) throws IOException {
    upstreamPort = URI.create(upstream).getPort();
    listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
    threads.execute(this::accept);
  }

  /** An answer of the proxy's own, with a body in ASCII. */
  public static String answer(int status, String body) {
    return "HTTP/1.1 %s Fault\r\nConnection: close\r\nContent-Length: %s\r\n\r\n%s"
        .formatted(status, body.length(), body);
  }

  public String url() {
    return "http://127.0.0.1:" + listener.getLocalPort();
  }

  /** Adds a fault, which goes before those that were added earlier. */
  public void on(Predicate<Request> applies, Fault fault) {
    rules.add(0, new Rule(applies, fault));
  }

  /** Takes all faults away. */
  public void heal() {
    rules.clear();
  }

  /** Sends a request to the real server, and gives its answer. */
  public String forward(Request request) throws IOException {
    StringBuilder text = new StringBuilder();
    text.append("%s %s HTTP/1.1\r\n".formatted(request.method(), request.target()));
    request.headers().stream()
        .filter(line -> !line.matches("(?i)(connection|expect):.*"))
        .forEach(line -> text.append(line).append("\r\n"));
    text.append("Connection: close\r\n\r\n").append(request.body());
    try (Socket server = new Socket(InetAddress.getLoopbackAddress(), upstreamPort)) {
      server.getOutputStream().write(text.toString().getBytes(ISO_8859_1));
      return new String(server.getInputStream().readAllBytes(), ISO_8859_1);
    }
  }

  @Override
  public void close() throws IOException {
    listener.close();
    threads.shutdownNow();
  }

  private void accept() {
    try {
      while (true) {
        Socket client = listener.accept();
        threads.execute(() -> serve(client));
      }
    } catch (IOException closed) {
      // The test is over.
    }
  }

  private void serve(Socket client) {
    try (client) {
      Request request = read(client);
      Fault fault =
          rules.stream()
              .filter(rule -> rule.applies().test(request))
              .map(Rule::fault)
              .findFirst()
              .orElse(this::forward);
      client.getOutputStream().write(fault.answer(request).getBytes(ISO_8859_1));
    } catch (IOException e) {
      // The client sees a cut connection, as it would with any proxy.
    }
  }

  private static Request read(Socket client) throws IOException {
    InputStream in = new BufferedInputStream(client.getInputStream());
    StringBuilder head = new StringBuilder();
    while (head.indexOf("\r\n\r\n", head.length() - 4) < 0) {
      int next = in.read();
      if (next < 0) {
        throw new EOFException();
      }
      head.append((char) next);
    }
    List<String> lines = head.toString().strip().lines().toList();
    String[] start = lines.get(0).split(" ", 3);
    Request bare = new Request(start[0], start[1], lines.subList(1, lines.size()), "");
    if (bare.header("Expect").isPresent()) {
      client.getOutputStream().write("HTTP/1.1 100 Continue\r\n\r\n".getBytes(ISO_8859_1));
    }
    byte[] body = in.readNBytes(Integer.parseInt(bare.header("Content-Length").orElse("0")));
    return new Request(bare.method(), bare.target(), bare.headers(), new String(body, ISO_8859_1));
  }
}
