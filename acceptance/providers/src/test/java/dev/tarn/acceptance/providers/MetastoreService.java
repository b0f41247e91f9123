package dev.tarn.acceptance.providers;

import dev.tarn.acceptance.MetastoreProgram;
import dev.tarn.acceptance.Shell;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.metastore.HiveMetaStoreClient;

/** A Hive metastore on Derby, of the major version in the property {@code tarn.metastore}. */
final class MetastoreService extends JavaService {
  static final int VERSION = Integer.getInteger("tarn.metastore");

  MetastoreService() {
    super("metastore-" + VERSION);
  }

  String uri() {
    return "thrift://" + address();
  }

  HiveMetaStoreClient client() {
    return client(uri());
  }

  static HiveMetaStoreClient client(String uri) {
    HiveConf settings = new HiveConf();
    settings.set("hive.metastore.uris", uri);
    return SharedServers.unchecked(() -> new HiveMetaStoreClient(settings));
  }

  @Override
  void launch() throws Exception {
    serve(new MetastoreProgram(Shell.CHECKOUT, VERSION, folder).arguments(port));
  }
}
