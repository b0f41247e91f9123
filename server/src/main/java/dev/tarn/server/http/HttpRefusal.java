package dev.tarn.server.http;

/** A refusal by HTTP itself, which {@link Protocol#render(int, String)} puts in an envelope. */
final class HttpRefusal extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final int status;
  private final String message;

  HttpRefusal(int status, String message) {
    super(message, null, false, false);
    this.status = status;
    this.message = message;
  }

  @Override
  public String getMessage() {
    return message;
  }

  Reply renderedBy(Protocol protocol) {
    return protocol.render(status, message);
  }
}
