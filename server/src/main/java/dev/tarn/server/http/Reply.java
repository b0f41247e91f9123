package dev.tarn.server.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tarn.json.Json;
import dev.tarn.json.RowLines;
import io.vertx.core.MultiMap;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import java.nio.channels.FileChannel;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** An answer. */
public final class Reply {
  private static final String JSON = "application/json";

  private final int status;
  private final Buffer body;
  private final MultiMap headers;
  private final @Nullable FileChannel file;
  private final @Nullable Function<Call, Reply> next;
  private final @Nullable Lines lines;

  private Reply(
      int status,
      Buffer body,
      MultiMap headers,
      @Nullable FileChannel file,
      @Nullable Function<Call, Reply> next,
      @Nullable Lines lines) {
    this.status = status;
    this.body = body;
    this.headers = headers;
    this.file = file;
    this.next = next;
    this.lines = lines;
  }

  public static Reply of(int status, String contentType, byte[] body) {
    return new Reply(status, Buffer.buffer(body), typed(contentType), null, null, null);
  }

  public static Reply json(int status, JsonNode body) {
    return of(status, JSON, Json.bytes(body));
  }

  /** An answer whose JSON is already text. */
  public static Reply json(int status, String body) {
    return of(status, JSON, body.getBytes(UTF_8));
  }

  public static Reply empty(int status) {
    return new Reply(status, Buffer.buffer(0), HttpHeaders.headers(), null, null, null);
  }

  /** The content of a file, which is closed once it is sent. */
  public static Reply file(String contentType, FileChannel file) {
    return new Reply(200, Buffer.buffer(0), typed(contentType), file, null, null);
  }

  /**
   * A part of a stream of server-sent events.
   *
   * @param text empty if there is nothing to tell yet
   * @param next gives the following part. Its caller is checked anew each time.
   */
  public static Reply events(String text, Function<Call, Reply> next) {
    return new Reply(
        200,
        Buffer.buffer(text),
        typed("text/event-stream").set("Cache-Control", "no-store"),
        null,
        next,
        null);
  }

  /** A stream of rows. The handler returns at once, and the caller is not checked again. */
  public static Reply lines(Lines lines) {
    return new Reply(
        200,
        Buffer.buffer(0),
        typed(RowLines.MEDIA_TYPE).set("Cache-Control", "no-store"),
        null,
        null,
        lines);
  }

  public Reply withHeader(String name, String value) {
    return new Reply(
        status, body, HttpHeaders.headers().addAll(headers).add(name, value), file, next, lines);
  }

  Reply withBody(Buffer body) {
    return new Reply(status, body, headers, file, next, lines);
  }

  @Nullable Lines lines() {
    return lines;
  }

  /** The body of an answer that has it whole. */
  public String text() {
    return body.toString(UTF_8);
  }

  public int status() {
    return status;
  }

  Buffer body() {
    return body;
  }

  MultiMap headers() {
    return headers;
  }

  @Nullable FileChannel file() {
    return file;
  }

  @Nullable Function<Call, Reply> next() {
    return next;
  }

  /** Netty neither checks nor encodes anew what is in its own strings. */
  private static MultiMap typed(String contentType) {
    return HttpHeaders.headers()
        .add(HttpHeaders.CONTENT_TYPE, HttpHeaders.createOptimized(contentType))
        .add(
            HttpHeaders.createOptimized("x-content-type-options"),
            HttpHeaders.createOptimized("nosniff"));
  }
}
