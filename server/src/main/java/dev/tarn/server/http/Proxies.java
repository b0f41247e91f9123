package dev.tarn.server.http;

import static java.util.Objects.requireNonNull;

import dev.tarn.api.error.InvalidArgumentException;
import io.netty.handler.ipfilter.IpFilterRuleType;
import io.netty.handler.ipfilter.IpSubnetFilterRule;
import io.netty.util.NetUtil;
import io.vertx.core.http.HttpServerRequest;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The proxies that are believed when they say, in {@code X-Forwarded-For}, who is calling. */
public record Proxies(List<IpSubnetFilterRule> networks) {
  public static final Proxies NONE = new Proxies(List.of());

  /** The port that some proxies put after an IPv4 address, or after an IPv6 one in brackets. */
  private static final Pattern PORT = Pattern.compile("^([\\d.]+|\\[.*]):\\d+$");

  /** Reads addresses and networks between commas, such as {@code 10.0.0.0/8, ::1}. */
  public static Proxies parse(String list) {
    return new Proxies(
        Stream.of(list.split(",", -1))
            .map(String::strip)
            .filter(entry -> !entry.isEmpty())
            .map(Proxies::network)
            .toList());
  }

  /** Each proxy appends the address that called it. What comes before the first may be made up. */
  InetAddress clientOf(HttpServerRequest request) {
    InetAddress client =
        requireNonNull(
            NetUtil.createInetAddressFromIpAddressString(request.remoteAddress().hostAddress()));
    if (!isProxy(client)) {
      return client;
    }
    String[] hops = String.join(",", request.headers().getAll("X-Forwarded-For")).split(",", -1);
    for (int i = hops.length - 1; i >= 0 && isProxy(client); i--) {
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

  private boolean isProxy(InetAddress address) {
    return networks.stream()
        .anyMatch(network -> network.matches(new InetSocketAddress(address, 0)));
  }

  private static IpSubnetFilterRule network(String entry) {
    String[] parts = entry.split("/", 2);
    InetAddress address = NetUtil.createInetAddressFromIpAddressString(parts[0]);
    int bits = address == null ? 0 : address.getAddress().length * Byte.SIZE;
    String prefix = parts.length == 2 ? parts[1] : Integer.toString(bits);
    if (address == null || !prefix.matches("\\d{1,3}") || Integer.parseInt(prefix) > bits) {
      throw new InvalidArgumentException(
          "The setting trusted-proxies takes addresses and networks, such as 10.0.0.0/8, not '%s'."
              .formatted(entry));
    }
    return new IpSubnetFilterRule(address, Integer.parseInt(prefix), IpFilterRuleType.ACCEPT);
  }
}
