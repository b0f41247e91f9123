package dev.tarn.providers.source;

import java.net.URI;
import java.net.URISyntaxException;

/** The address of a REST backend. */
public final class HttpAddress {
  private HttpAddress() {}

  public static String of(CatalogProperties properties, String name, String example) {
    String text = properties.required(name, example);
    if (!isHttp(text)) {
      throw properties.invalid(name, "must be a URL such as " + example);
    }
    return text;
  }

  private static boolean isHttp(String text) {
    try {
      URI uri = new URI(text);
      return uri.getHost() != null
          && uri.getUserInfo() == null
          && String.valueOf(uri.getScheme()).matches("https?");
    } catch (URISyntaxException e) {
      return false;
    }
  }
}
