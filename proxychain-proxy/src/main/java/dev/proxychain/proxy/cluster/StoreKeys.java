package dev.proxychain.proxy.cluster;

import dev.proxychain.internal.bytes.Fields;
import java.security.cert.X509Certificate;
import java.util.HexFormat;

/**
 * The names of a deployment's keys in Redis. They share a hash tag, so that one command can wait
 * for all logs in a Redis Cluster too.
 */
record StoreKeys(String prefix) {
  static StoreKeys of(X509Certificate authority) {
    byte[] hash = Fields.of("cluster").bytes(authority.getPublicKey().getEncoded()).sha256();
    return new StoreKeys("proxychain:{" + HexFormat.of().formatHex(hash, 0, Long.BYTES) + "}:");
  }

  /** Returns the hash that has each proxy's {@link Card}, by its seat. */
  String cards() {
    return prefix + "proxies";
  }

  /** Returns the stream that has a log's entries. */
  String log(long log) {
    return prefix + "log:" + HexFormat.of().toHexDigits(log);
  }
}
