package dev.tarn.acceptance.metastore;

import java.net.InetAddress;
import java.net.InetSocketAddress;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.metastore.HiveMetaStore;
import org.apache.hadoop.hive.metastore.IHMSHandler;
import org.apache.hadoop.hive.metastore.RetryingHMSHandler;
import org.apache.hadoop.hive.metastore.TUGIBasedProcessor;
import org.apache.hadoop.hive.metastore.conf.MetastoreConf;
import org.apache.hadoop.hive.metastore.security.TUGIContainingTransport;
import org.apache.thrift.server.TThreadPoolServer;
import org.apache.thrift.transport.TServerSocket;

/** Serves the metastore as its own main class does, but that one listens on every interface. */
public final class LoopbackMetastore {
  private LoopbackMetastore() {}

  /** Takes {@code -p PORT}. */
  public static void main(String[] arguments) throws Exception {
    Configuration settings = MetastoreConf.newMetastoreConf();
    IHMSHandler handler =
        RetryingHMSHandler.getProxy(
            settings, new HiveMetaStore.HMSHandler("test", settings, false), false);
    InetSocketAddress address =
        new InetSocketAddress(InetAddress.getLoopbackAddress(), Integer.parseInt(arguments[1]));
    new TThreadPoolServer(
            new TThreadPoolServer.Args(new TServerSocket(address))
                .transportFactory(new TUGIContainingTransport.Factory())
                .processor(new TUGIBasedProcessor<>(handler)))
        .serve();
  }
}
