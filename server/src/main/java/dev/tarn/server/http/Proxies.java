package dev.tarn.server.http;

import static java.util.Objects.requireNonNull;

import io.netty.util.NetUtil;
import io.vertx.core.http.HttpServerRequest;
import java.net.InetAddress;
import java.util.regex.Pattern;

/** The proxies that are believed when they say, in {@code X-Forwarded-For}, who is calling. */
public record Proxies(Networks networks) {
  public static final Proxies NONE = new Proxies(Networks.NONE);

  /** The port that some proxies put after an IPv4 address, or after an IPv6 one in brackets. */
  private static final Pattern PORT = Pattern.compile("^([\\d.]+|\\[.*]):\\d+$");

  /** Reads addresses and networks between commas, such as {@code 10.0.0.0/8, ::1}. */
  public static Proxies parse(String list) {
    return new Proxies(Networks.parse("trusted-proxies", list));
  }

  /** Each proxy appends the address that called it. What comes before the first may be made up. */
  InetAddress clientOf(HttpServerRequest request) {
    InetAddress client =
        requireNonNull(
            NetUtil.createInetAddressFromIpAddressString(request.remoteAddress().hostAddress()));
    if (!networks.contains(client)) {
      return client;
    }
    String[] hops = String.join(",", request.headers().getAll("X-Forwarded-For")).split(",", -1);
    for (int i = hops.length - 1; i >= 0 && networks.contains(client); i--) {
      InetAddress hop =
          NetUtil.createInetAddressFromIpAddressString(
              PORT.matcher(hops[i].strip()).replaceFirst("$1"));
      if (hop == null) {
        break;
      }
      client = hop;
    }
    return client;
  }
}
