package dev.proxychain.server.internal.http;

/**
 * An operation of the API.
 *
 * @param path a URI template, such as {@code /v1/realms/{realm}}
 * @param parameters the names that its query may have
 * @param endpoint runs on a thread that may wait for the database, and for nothing else
 */
public record Route(
    String method, String path, Set<String> parameters, boolean needsToken,
    Function<Call, CompletableFuture<Reply>> endpoint) {

  public static Route of(String method, String path, Function<Call, Reply> endpoint, String... parameters) {
    return new Route(method, path, Set.of(parameters), true, call -> completedFuture(endpoint.apply(call)));
  }

  /** Returns one whose reply comes later, from another thread. */
  public static Route deferred(String method, String path, Function<Call, CompletableFuture<Reply>> endpoint) {
    return new Route(method, path, Set.of(), true, endpoint);
  }

  /** Returns a fixed document that anyone may read. */
  public static Route document(String path, Reply reply) {
    return new Route("GET", path, Set.of(), false, call -> completedFuture(reply));
  }

  boolean changes() {
    return !method.equals("GET");
  }
}
