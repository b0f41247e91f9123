package org.apache.thrift.transport;

/**
 * The one class that Hive 2.3's client links to and that libthrift has since moved. With it, that
 * client runs on a current libthrift, and the distribution needs no old one.
 */
@SuppressWarnings("SameNameButDifferent")
public final class TFramedTransport extends org.apache.thrift.transport.layered.TFramedTransport {
  public TFramedTransport(TTransport transport) throws TTransportException {
    super(transport);
  }
}
