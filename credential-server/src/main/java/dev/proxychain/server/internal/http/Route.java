package dev.proxychain.server.internal.http;

import static java.util.concurrent.CompletableFuture.completedFuture;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/**
 * An operation of the API.
 *
 * @param path a URI template, such as {@code /v1/realms/{realm}}
 * @param parameters the names that its query may have
 * @param isConditional whether it heeds {@link Preconditions}
 * @param endpoint runs on a thread that may wait for the database, and for nothing else
 */
public record Route(
    String method,
    String path,
    Set<String> parameters,
    Access access,
    boolean isConditional,
    Function<Call, CompletableFuture<Reply>> endpoint) {

  /** Who may use it. A read-only token may use only GET. */
  public enum Access {
    ANYONE,
    ANY_TOKEN,
    /** A token that is not held to a realm. */
    OPERATOR
  }

  /** Returns one that only an {@link Access#OPERATOR} may use. */
  public static Route of(String method, String path, Function<Call, Reply> endpoint) {
    return deferred(method, path, call -> completedFuture(endpoint.apply(call)));
  }

  /** Like {@link #of}, with a reply that comes later, from another thread. */
  public static Route deferred(
      String method, String path, Function<Call, CompletableFuture<Reply>> endpoint) {
    return new Route(method, path, Set.of(), Access.OPERATOR, false, endpoint);
  }

  /** Returns a fixed document that anyone may read. */
  public static Route document(String path, Reply reply) {
    return new Route("GET", path, Set.of(), Access.ANYONE, false, call -> completedFuture(reply));
  }

  public Route withQuery(String... names) {
    Set<String> all = new HashSet<>(parameters);
    all.addAll(List.of(names));
    return new Route(method, path, Set.copyOf(all), access, isConditional, endpoint);
  }

  public Route forRealmTokensToo() {
    return new Route(method, path, parameters, Access.ANY_TOKEN, isConditional, endpoint);
  }

  public Route conditional() {
    return new Route(method, path, parameters, access, true, endpoint);
  }

  boolean changes() {
    return !method.equals("GET");
  }
}
