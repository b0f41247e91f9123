package dev.tarn.acceptance.metastore;

import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.metastore.FileFormatProxy;
import org.apache.hadoop.hive.metastore.HiveMetaStore;
import org.apache.hadoop.hive.metastore.PartitionExpressionProxy;
import org.apache.hadoop.hive.metastore.RetryingHMSHandler;
import org.apache.hadoop.hive.metastore.TUGIBasedProcessor;
import org.apache.hadoop.hive.metastore.api.FileMetadataExprType;
import org.apache.hadoop.hive.ql.io.sarg.SearchArgument;
import org.apache.hadoop.hive.serde2.typeinfo.PrimitiveTypeInfo;
import org.apache.hadoop.hive.thrift.TUGIContainingTransport;
import org.apache.thrift.server.TThreadPoolServer;
import org.apache.thrift.transport.TServerSocket;

/** Serves the metastore as its own main class does, but that one listens on every interface. */
public final class LoopbackMetastore {
  private LoopbackMetastore() {}

  /** Takes {@code -p PORT}. */
  public static void main(String[] arguments) throws Exception {
    System.setProperty("hive.metastore.expression.proxy", NoExpressions.class.getName());
    HiveConf settings = new HiveConf();
    HiveMetaStore.HMSHandler handler = new HiveMetaStore.HMSHandler("test", settings, false);
    InetSocketAddress address =
        new InetSocketAddress(InetAddress.getLoopbackAddress(), Integer.parseInt(arguments[1]));
    new TThreadPoolServer(
            new TThreadPoolServer.Args(new TServerSocket(address))
                .transportFactory(new TUGIContainingTransport.Factory())
                .processor(
                    new TUGIBasedProcessor<>(
                        RetryingHMSHandler.getProxy(settings, handler, false))))
        .serve();
  }

  /** This version has no way to do without Hive's query engine, whose expressions nobody sends. */
  public static final class NoExpressions implements PartitionExpressionProxy {
    @Override
    public String convertExprToFilter(byte[] expression) {
      throw new UnsupportedOperationException();
    }

    @Override
    public boolean filterPartitionsByExpr(
        List<String> columns,
        List<PrimitiveTypeInfo> types,
        byte[] expression,
        String defaultName,
        List<String> partitions) {
      throw new UnsupportedOperationException();
    }

    @Override
    public FileMetadataExprType getMetadataType(String inputFormat) {
      throw new UnsupportedOperationException();
    }

    @Override
    public FileFormatProxy getFileFormatProxy(FileMetadataExprType type) {
      throw new UnsupportedOperationException();
    }

    @Override
    public SearchArgument createSarg(byte[] expression) {
      throw new UnsupportedOperationException();
    }
  }
}
