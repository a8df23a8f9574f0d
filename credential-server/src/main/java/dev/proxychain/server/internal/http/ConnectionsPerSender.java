package dev.proxychain.server.internal.http;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.eclipse.jetty.io.Connection;

/** Closes a sender's connections beyond its share, so that it cannot hold all of them. */
final class ConnectionsPerSender implements Connection.Listener {
  private final Quota quota;
  private final Map<Connection, String> admitted = new ConcurrentHashMap<>();

  ConnectionsPerSender(int limit) {
    quota = new Quota(limit);
  }

  @Override
  public void onOpened(Connection connection) {
    String sender = Senders.of(connection.getEndPoint().getRemoteSocketAddress());
    if (quota.tryAcquire(sender)) {
      admitted.put(connection, sender);
    } else {
      connection.getEndPoint().close();
    }
  }

  @Override
  public void onClosed(Connection connection) {
    String sender = admitted.remove(connection);
    if (sender != null) {
      quota.release(sender);
    }
  }
}
