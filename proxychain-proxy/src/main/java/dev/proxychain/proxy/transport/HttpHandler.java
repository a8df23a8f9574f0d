package dev.proxychain.proxy.transport;

import dev.proxychain.Header;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What answers the requests of {@link HttpPorts}. Its methods must not block. */
public interface HttpHandler {
  /** Why the server could not read a request. */
  enum Fault {
    NOT_HTTP,
    TOO_LARGE
  }

  /**
   * A whole request.
   *
   * @param names those in the client's verified certificate
   * @param header gives the first value of a header
   */
  record Request(
      InetSocketAddress source,
      Set<String> names,
      String method,
      String path,
      Function<String, @Nullable String> header,
      String body,
      @Nullable Fault fault) {}

  /** An answer in JSON. */
  record Response(int status, String json, List<Header> headers) {}

  /** Returns whether this client may keep a connection, and have its bodies read. */
  boolean knows(InetAddress address, Set<String> names);

  /** Gives {@code reply} one response, at once or later, on the connection's {@code thread}. */
  void answer(Request request, Executor thread, Consumer<Response> reply);
}
