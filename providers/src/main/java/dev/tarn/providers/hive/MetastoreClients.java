package dev.tarn.providers.hive;

import dev.tarn.providers.source.Pool;
import java.net.URI;
import java.util.stream.Collectors;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.metastore.HiveMetaStoreClient;
import org.apache.hadoop.hive.metastore.IMetaStoreClient;
import org.apache.hadoop.hive.metastore.api.MetaException;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TProtocolException;
import org.apache.thrift.transport.TTransportException;

/** Hive's own clients, for the catalogs of Iceberg and Paimon. */
public final class MetastoreClients implements Pool.Connections<IMetaStoreClient, TException> {
  private final HiveConf configuration = new HiveConf();

  public MetastoreClients(MetastoreAddress address) {
    configuration.set(
        "hive.metastore.uris",
        address.uris().stream().map(URI::toString).collect(Collectors.joining(",")));
    configuration.set("hive.metastore.client.socket.timeout", address.timeoutSeconds() + "s");
    configuration.set("hive.metastore.connect.retries", "1");
    configuration.set("hive.metastore.client.connect.retry.delay", "0s");
  }

  public HiveConf configuration() {
    return configuration;
  }

  @Override
  public IMetaStoreClient open() throws TException {
    try {
      return new HiveMetaStoreClient(configuration);
    } catch (MetaException e) {
      throw new TTransportException(
          "No metastore answers at " + configuration.get("hive.metastore.uris"));
    }
  }

  @Override
  public boolean answers(IMetaStoreClient client) {
    try {
      client.getMetaConf("hive.metastore.try.direct.sql");
      return true;
    } catch (TException e) {
      return !isSpoiledBy(e);
    }
  }

  /** The client turns some failures of its socket into the metastore's own exception. */
  @Override
  public boolean isSpoiledBy(Exception failure) {
    return failure instanceof TTransportException
        || failure instanceof TProtocolException
        || failure instanceof RuntimeException
        || String.valueOf(failure.getMessage()).contains("TTransportException");
  }

  @Override
  public void close(IMetaStoreClient client) {
    client.close();
  }
}
