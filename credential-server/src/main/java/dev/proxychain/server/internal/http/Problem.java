package dev.proxychain.server.internal.http;

import org.eclipse.jetty.http.HttpStatus;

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
