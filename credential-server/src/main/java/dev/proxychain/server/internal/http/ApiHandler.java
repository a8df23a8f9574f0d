package dev.proxychain.server.internal.http;

import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.proxychain.internal.log.Causes;
import dev.proxychain.server.internal.change.Refusal;
import dev.proxychain.server.internal.database.DatabaseFailure;
import io.github.bucket4j.TimeMeter;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.HttpHeaderValue;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Routes and authenticates a request, reads its body, runs it on a worker, and replies. Nothing
 * here blocks Jetty's threads.
 */
final class ApiHandler extends Handler.Abstract {
  private static final Logger log = LoggerFactory.getLogger(ApiHandler.class);

  private final Router router;
  private final TokenAuthenticator authenticator;
  private final Workers workers;
  private final RateLimit warnings =
      new RateLimit(1, Duration.ofSeconds(10), TimeMeter.SYSTEM_NANOTIME);

  ApiHandler(Router router, TokenAuthenticator authenticator, Workers workers) {
    this.router = router;
    this.authenticator = authenticator;
    this.workers = workers;
  }

  @Override
  public boolean handle(Request request, Response response, Callback callback) {
    // A connection is not idle while its request waits for the database.
    request.addIdleTimeoutListener(timeout -> false);
    var unused =
        completedFuture(request)
            .thenCompose(this::answer)
            .exceptionally(thrown -> problemOf(Causes.unwrap(thrown)).reply())
            .thenAccept(reply -> send(reply, request, response, callback))
            .exceptionally(
                thrown -> {
                  callback.failed(thrown);
                  return null;
                });
    return true;
  }

  private static void send(Reply reply, Request request, Response response, Callback callback) {
    // The rest of a refused body is not waited for, so the client must not use the connection
    // again.
    if (!request.consumeAvailable()) {
      response.getHeaders().put(HttpHeader.CONNECTION, HttpHeaderValue.CLOSE);
    }
    reply.send(response, callback);
  }

  private CompletableFuture<Reply> answer(Request request) {
    Router.Match match =
        router.match(request.getMethod(), requireNonNullElse(request.getHttpURI().getPath(), ""));
    Route route = match.route();
    if (route.access() == Route.Access.ANYONE) {
      return route.endpoint().apply(new Call(request, match, null, new byte[0]));
    }
    String hash = authenticator.enter(request);
    // It counts until its reply is written, so that unread replies are bounded too.
    Request.addCompletionListener(request, failure -> authenticator.leave(hash));
    return BodyReader.read(request)
        .thenCompose(
            body ->
                workers.submit(
                    hash,
                    () ->
                        route
                            .endpoint()
                            .apply(
                                new Call(
                                    request,
                                    match,
                                    authenticator.authorize(request, hash, route),
                                    body))));
  }

  // A database's own words go to the log only, since they may quote another realm's rows.
  private Problem problemOf(Throwable thrown) {
    if (thrown instanceof Problem problem) {
      return problem;
    }
    if (thrown instanceof Refusal refusal) {
      return Problem.of(refusal);
    }
    if (thrown instanceof DatabaseFailure) {
      if (warnings.take("database").isEmpty()) {
        log.warn("An admin request failed. {}", thrown.getMessage());
      }
      return new Problem(
              HttpStatus.SERVICE_UNAVAILABLE_503,
              "The database failed, and the server's log says why. A change may or may not have been made. Try again.")
          .retryAfter(Duration.ZERO);
    }
    if (warnings.take(thrown.getClass().getName()).isEmpty()) {
      log.error("An admin request failed unexpectedly", thrown);
    }
    return new Problem(
        HttpStatus.INTERNAL_SERVER_ERROR_500, "The server failed, and its log says why.");
  }

  /** Answers what Jetty itself refuses, such as a malformed URI or headers that are too long. */
  static boolean handleError(Request request, Response response, Callback callback) {
    int status = response.getStatus();
    String detail =
        switch (status) {
          case HttpStatus.URI_TOO_LONG_414, HttpStatus.REQUEST_HEADER_FIELDS_TOO_LARGE_431 ->
              "Send at most " + AdminServer.MAX_HEADER_BYTES + " bytes of URI and headers.";
          case HttpStatus.BAD_REQUEST_400 ->
              "The request line or a header is malformed. Percent-encode each name in the path as UTF-8.";
          default -> "The request cannot be served. Send HTTP/1.1, as /v1/openapi.json describes.";
        };
    new Problem(status, detail).reply().send(response, callback);
    return true;
  }
}
