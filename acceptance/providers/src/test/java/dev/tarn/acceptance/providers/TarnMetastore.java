package dev.tarn.acceptance.providers;

import dev.tarn.acceptance.Server;
import dev.tarn.acceptance.Shell;

/** A second Tarn, which serves as a metastore. */
final class TarnMetastore extends Service {
  final Shell shell = new Shell(folder);
  private Server server;

  TarnMetastore() {
    super("endpoint");
  }

  String uri() {
    return "thrift://" + address();
  }

  String url() {
    start();
    return server.url();
  }

  @Override
  void launch() {
    server = shell.serve("exec tarn serve --hive_port " + port);
  }

  @Override
  void halt() {
    server.close();
  }
}
