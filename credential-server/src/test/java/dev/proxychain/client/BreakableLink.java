package dev.proxychain.client;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** The network between a proxy and one server, on loopback, which a test can cut or freeze. */
final class BreakableLink implements AutoCloseable {
  private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final List<Socket> sockets = new ArrayList<>();
  private final InetSocketAddress server;
  private boolean cut;
  private volatile boolean frozen;

  BreakableLink(InetSocketAddress server) throws IOException {
    this.server = server;
    threads.execute(this::acceptAll);
  }

  int port() {
    return listener.getLocalPort();
  }

  /** Closes every connection, and each new one at once. */
  synchronized void cut() throws IOException {
    cut = true;
    for (Socket socket : sockets) {
      socket.close();
    }
    sockets.clear();
  }

  /** Loses every byte and every close, as with a stopped process or a half-open connection. */
  void freeze() {
    frozen = true;
  }

  synchronized void mend() {
    cut = false;
    frozen = false;
  }

  private void acceptAll() {
    while (!listener.isClosed()) {
      try {
        join(listener.accept());
      } catch (IOException e) {
        // The listener is closed, or the server is gone and the proxy has been hung up on.
      }
    }
  }

  private synchronized void join(Socket proxy) throws IOException {
    var onward = new Socket();
    sockets.addAll(List.of(proxy, onward));
    try {
      if (cut) {
        throw new IOException("cut");
      }
      onward.connect(server);
    } catch (IOException e) {
      proxy.close();
      throw e;
    }
    threads.execute(() -> carry(proxy, onward));
    threads.execute(() -> carry(onward, proxy));
  }

  private void carry(Socket from, Socket to) {
    byte[] buffer = new byte[16_384];
    try {
      to.setTcpNoDelay(true);
      for (int length; (length = from.getInputStream().read(buffer)) >= 0; ) {
        if (!frozen) {
          to.getOutputStream().write(buffer, 0, length);
        }
      }
      if (!frozen) {
        to.shutdownOutput();
      }
    } catch (IOException e) {
      // One end is closed. The other finds out by its time-out, as on a real network.
    }
  }

  @Override
  public void close() throws IOException {
    listener.close();
    cut();
    threads.shutdown();
  }
}
