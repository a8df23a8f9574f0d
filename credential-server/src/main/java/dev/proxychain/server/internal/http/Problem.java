package dev.proxychain.server.internal.http;

import com.google.gson.JsonObject;
import dev.proxychain.internal.log.Causes;
import dev.proxychain.server.internal.change.Refusal;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import org.eclipse.jetty.http.HttpStatus;
import org.jspecify.annotations.Nullable;

/** A refused request, answered as RFC 9457 problem details. Its text never quotes a secret. */
public final class Problem extends RuntimeException {
  private final int status;
  private final String detail;
  private final @Nullable String field;
  private final Map<String, String> headers = new LinkedHashMap<>();

  public Problem(int status, String detail) {
    this(status, null, detail);
  }

  /** The field is a member of the body, a parameter or a header. */
  public Problem(int status, @Nullable String field, String detail) {
    super(detail, null, false, false);
    this.status = status;
    this.field = field;
    this.detail = field == null ? detail : field + ": " + detail;
  }

  public static Problem invalid(String field, String detail) {
    return new Problem(HttpStatus.BAD_REQUEST_400, field, detail);
  }

  public static Problem forbidden(String field, String detail) {
    return new Problem(HttpStatus.FORBIDDEN_403, field, detail);
  }

  static Problem of(Refusal refusal) {
    String detail = Causes.describe(refusal);
    return switch (refusal.kind()) {
      case INVALID -> invalid(refusal.field(), detail);
      case NOT_FOUND -> new Problem(HttpStatus.NOT_FOUND_404, refusal.field(), detail);
      case CONFLICT -> new Problem(HttpStatus.CONFLICT_409, culpritOf(refusal), detail);
      case VERSION_MISMATCH -> Preconditions.changed();
    };
  }

  // These fields are states of a realm or proxy, and the request has only its name to blame.
  private static String culpritOf(Refusal conflict) {
    return switch (conflict.field()) {
      case "host", "default" -> "realm";
      case "revoked" -> "proxy";
      default -> conflict.field();
    };
  }

  Problem withHeader(String name, String value) {
    headers.put(name, value);
    return this;
  }

  Problem retryAfter(Duration wait) {
    return withHeader("Retry-After", Long.toString(wait.toSeconds() + 1));
  }

  Reply reply() {
    var body = new JsonObject();
    body.addProperty("type", "about:blank");
    body.addProperty("title", HttpStatus.getMessage(status));
    body.addProperty("status", status);
    body.addProperty("detail", detail);
    if (field != null) {
      body.addProperty("field", field);
    }
    return new Reply(status, headers, body.toString())
        .withHeader("Content-Type", "application/problem+json");
  }
}
