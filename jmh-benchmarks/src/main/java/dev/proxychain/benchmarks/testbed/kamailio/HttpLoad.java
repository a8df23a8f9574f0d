package dev.proxychain.benchmarks.testbed.kamailio;

import dev.proxychain.benchmarks.testbed.rig.Testbed;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import org.apache.hc.core5.http.ContentType;
import org.apache.hc.core5.http.HttpException;
import org.apache.hc.core5.http.config.Http1Config;
import org.apache.hc.core5.http.impl.io.DefaultBHttpClientConnection;
import org.apache.hc.core5.http.impl.io.HttpRequestExecutor;
import org.apache.hc.core5.http.io.entity.EntityUtils;
import org.apache.hc.core5.http.io.support.ClassicRequestBuilder;
import org.apache.hc.core5.http.protocol.DefaultHttpProcessor;
import org.apache.hc.core5.http.protocol.HttpCoreContext;
import org.apache.hc.core5.http.protocol.HttpProcessor;
import org.apache.hc.core5.http.protocol.RequestContent;
import org.apache.hc.core5.http.protocol.RequestTargetHost;

/** Posts to one path on loopback, over connections that are kept open, as an SBC does. */
record HttpLoad(int port, String path) {
  private static final int PATIENCE_MILLIS = 30_000;
  // The library's usual set adds Expect, which makes each request two round trips.
  private static final HttpProcessor HEADERS =
      new DefaultHttpProcessor(new RequestContent(), new RequestTargetHost());
  private static final HttpRequestExecutor EXECUTOR = new HttpRequestExecutor();

  /** Returns the answer to one request. */
  String post(String body) throws IOException, HttpException {
    try (var connection = connect()) {
      return post(connection, body);
    }
  }

  /** Sends requests at an even rate, and returns how many answers were not as expected. */
  int offer(
      int requests,
      int perSecond,
      int connections,
      IntFunction<String> bodies,
      Predicate<String> expected)
      throws InterruptedException, ExecutionException {
    long start = System.nanoTime();
    List<Callable<Integer>> clients = new ArrayList<>();
    for (int client = 0; client < connections; client++) {
      int first = client;
      clients.add(
          () -> {
            int wrong = 0;
            try (var connection = connect()) {
              for (int n = first; n < requests; n += connections) {
                LockSupport.parkNanos(
                    start + TimeUnit.SECONDS.toNanos(n) / perSecond - System.nanoTime());
                wrong += expected.test(post(connection, bodies.apply(n))) ? 0 : 1;
              }
            }
            return wrong;
          });
    }
    var threads = Executors.newFixedThreadPool(connections);
    try {
      int wrong = 0;
      for (Future<Integer> client : threads.invokeAll(clients)) {
        wrong += client.get();
      }
      return wrong;
    } finally {
      threads.shutdownNow();
    }
  }

  private DefaultBHttpClientConnection connect() throws IOException {
    var socket = new Socket(InetAddress.getLoopbackAddress(), port);
    socket.setTcpNoDelay(true);
    socket.setSoTimeout(PATIENCE_MILLIS);
    var connection = new DefaultBHttpClientConnection(Http1Config.DEFAULT);
    connection.bind(socket);
    return connection;
  }

  private String post(DefaultBHttpClientConnection connection, String body)
      throws IOException, HttpException {
    var request =
        ClassicRequestBuilder.post("http://" + Testbed.LOOPBACK + ":" + port + path)
            .setEntity(body, ContentType.APPLICATION_JSON)
            .build();
    var context = HttpCoreContext.create();
    EXECUTOR.preProcess(request, HEADERS, context);
    return EntityUtils.toString(EXECUTOR.execute(request, connection, context).getEntity());
  }
}
