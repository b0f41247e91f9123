package dev.tarn.providers.kafka;

import dev.tarn.api.CatalogType;
import dev.tarn.core.source.Connector;
import dev.tarn.core.source.ProviderInfo.Property;
import dev.tarn.core.source.Source;
import dev.tarn.providers.source.CatalogProperties;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The provider {@code kafka}. */
public final class KafkaConnector implements Connector {
  private static final String SERVERS = "bootstrap.servers";
  private static final String JAAS = "sasl.jaas.config";
  private static final Pattern SERVER =
      Pattern.compile("(\\w+://)?([\\w.-]+|\\[[\\p{XDigit}:.]+]):[1-9]\\d{0,4}");

  /** The client's settings that neither name a class, nor read a file, nor call another server. */
  private static final Pattern HARMLESS =
      Pattern.compile(
          "client\\.(id|dns\\.lookup)|retries|[a-z.]+\\.(ms|bytes)|security\\.protocol|sasl\\.(mechanism|jaas\\.config)"
              + "|ssl\\.(protocol|enabled\\.protocols|cipher\\.suites|endpoint\\.identification\\.algorithm|key\\.password"
              + "|truststore\\.(type|certificates)|keystore\\.(type|key|certificate\\.chain))");

  private static final Pattern PASSWORD_LOGIN =
      Pattern.compile(
          "\\s*org\\.apache\\.kafka\\.common\\.security\\.(plain\\.Plain|scram\\.Scram)LoginModule\\s+required"
              + "(\\s+\\w+\\s*=\\s*(\"[^\"\\\\\\r\\n]*\"|'[^'\\\\\\r\\n]*'|[\\w-]+)){1,4}\\s*;\\s*");

  @Override
  public String name() {
    return "kafka";
  }

  @Override
  public CatalogType type() {
    return CatalogType.MESSAGING;
  }

  @Override
  public List<Property> properties() {
    return List.of(
        Property.required(SERVERS, "Such as localhost:9092; several are separated by commas."),
        Property.secret("gravitino.bypass." + JAAS, "The login, for PLAIN or SCRAM."));
  }

  @Override
  public void check(Map<String, String> given) {
    settings(new CatalogProperties(name(), given));
  }

  @Override
  public Source connect(Map<String, String> given) {
    return KafkaSource.open(settings(new CatalogProperties(name(), given)));
  }

  private static Map<String, String> settings(CatalogProperties properties) {
    String servers = properties.required(SERVERS, "localhost:9092");
    if (!Stream.of(servers.split(",", -1)).map(String::strip).allMatch(SERVER.asMatchPredicate())) {
      throw properties.invalid(
          SERVERS, "must be addresses such as localhost:9092, separated by commas");
    }
    Map<String, String> settings = properties.bypassed();
    for (String name : settings.keySet()) {
      if (!HARMLESS.matcher(name).matches()) {
        throw properties.invalid(
            name,
            "is not passed to Kafka's client, since it could load code or read local files. Give certificates and keys as PEM text");
      }
    }
    if (settings.containsKey(JAAS) && !PASSWORD_LOGIN.matcher(settings.get(JAAS)).matches()) {
      throw properties.invalid(
          JAAS, "must be one PlainLoginModule or ScramLoginModule, with its username and password");
    }
    settings.put(SERVERS, servers);
    return settings;
  }
}
