package dev.proxychain.server.internal.http;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.proxychain.server.internal.token.AdminToken;
import dev.proxychain.server.internal.token.TokenStore;
import io.github.bucket4j.TimeMeter;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.server.Request;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Authenticates requests, and holds each token to its rate.
 *
 * <p>A made-up token is known by its check value, with no query. So failures cost the database
 * nothing, and their limit never has to apply to a good token from the same address.
 */
final class TokenAuthenticator {
  static final int FAILURES_PER_MINUTE = 60;
  static final int MAX_UNDER_WAY = 128;

  private static final Logger log = LoggerFactory.getLogger(TokenAuthenticator.class);
  private static final Pattern BEARER = Pattern.compile("(?i)Bearer +(\\S+)");
  private static final int MAX_REVOKED = 10_000;

  private final TokenStore tokens;
  private final boolean behindProxy;
  private final int requestsPerSecond;
  private final RateLimit requests;
  private final RateLimit failures;
  private final RateLimit warnings;
  private final Quota underWay = new Quota(MAX_UNDER_WAY);
  // Entries expire, since a restore of the database can bring a token back.
  private final Cache<String, Boolean> revoked =
      Caffeine.newBuilder()
          .maximumSize(MAX_REVOKED)
          .expireAfterWrite(Duration.ofSeconds(10))
          .executor(Runnable::run)
          .build();

  TokenAuthenticator(TokenStore tokens, AdminSettings settings, TimeMeter time) {
    this.tokens = tokens;
    this.behindProxy = settings.behindTlsProxy();
    this.requestsPerSecond = settings.requestsPerSecond();
    this.requests = new RateLimit(requestsPerSecond, Duration.ofSeconds(1), time);
    this.failures = new RateLimit(FAILURES_PER_MINUTE, Duration.ofMinutes(1), time);
    this.warnings = new RateLimit(1, Duration.ofSeconds(10), time);
  }

  /** Returns the hash of the request's token, which must then {@link #leave}. Does not block. */
  String enter(Request request) {
    List<String> headers = request.getHeaders().getValuesList(HttpHeader.AUTHORIZATION);
    Matcher bearer = BEARER.matcher(headers.size() == 1 ? headers.get(0) : "");
    String hash = bearer.matches() ? tokens.hashIfGenuine(bearer.group(1)).orElse(null) : null;
    if (hash == null || revoked.getIfPresent(hash) != null) {
      throw failed(request);
    }
    Optional<Duration> wait = requests.take(hash);
    if (wait.isPresent()) {
      throw tooMany(
          "A token may make "
              + requestsPerSecond
              + " requests a second. Slow down, or raise --admin-rate.",
          wait.get());
    }
    if (!underWay.tryAcquire(hash)) {
      throw tooMany(
          "A token may have " + MAX_UNDER_WAY + " requests under way. Send fewer at once.",
          Duration.ZERO);
    }
    return hash;
  }

  void leave(String hash) {
    underWay.release(hash);
  }

  /** Asks the database each time, so that a revocation on any server counts at once. */
  AdminToken authorize(Request request, String hash, Route route) {
    AdminToken token = tokens.findByHash(hash).orElse(null);
    if (token == null) {
      revoked.put(hash, true);
      throw failed(request);
    }
    if (token.readOnly() && route.changes()) {
      throw new Problem(
          HttpStatus.FORBIDDEN_403, "This token is read-only. Use one that may make changes.");
    }
    if (token.realm() != null && route.access() != Route.Access.ANY_TOKEN) {
      throw new Problem(
          HttpStatus.FORBIDDEN_403,
          "This token is held to a realm, and only one that is not may do this.");
    }
    return token;
  }

  private Problem failed(Request request) {
    String sender = Senders.of(request, behindProxy);
    if (warnings.take("").isEmpty()) {
      log.warn("Refused an admin request from {}: no valid token", sender);
    }
    return failures
        .take(sender)
        .map(wait -> tooMany("Too many requests from this address had no valid token.", wait))
        .orElseGet(
            () ->
                new Problem(
                        HttpStatus.UNAUTHORIZED_401,
                        "The token is missing, wrong or revoked. Send 'Authorization: Bearer TOKEN', with one from 'token add'.")
                    .withHeader("WWW-Authenticate", "Bearer"));
  }

  private static Problem tooMany(String detail, Duration wait) {
    return new Problem(HttpStatus.TOO_MANY_REQUESTS_429, detail).retryAfter(wait);
  }
}
