package dev.proxychain.proxy.service;

import java.util.List;

/** Why an HTTP request is refused, in the terms of both forms. */
final class ApiError extends Exception {
  enum Code {
    MISSING_BODY(400, "SVC4000", "Missing request body"),
    MISSING_PARAMETER(400, "SVC4001", "Missing mandatory parameter '%1'"),
    NOT_ACCEPTABLE(406, "SVC4002", "Requested response body type '%1' is not supported"),
    NOT_FOUND(404, "SVC4003", "Requested resource was not found"),
    UNSUPPORTED_BODY(415, "SVC4004", "Unsupported request body type, expected '%1'"),
    INVALID_VALUE(400, "SVC4005", "Invalid '%1' parameter value: %2"),
    UNREADABLE(400, "SVC4006", "Failed to parse received message body: %1"),
    METHOD_NOT_ALLOWED(405, "POL4050", "Method not allowed"),
    // Neither form has these three.
    TOO_LARGE(413, "SVC4006", "Failed to parse received message body: %1"),
    FORBIDDEN(403, "POL4030", "This caller is not served"),
    UNAVAILABLE(503, "POL5000", "Service unavailable: %1");

    final int status;
    final String messageId;
    final String text;

    Code(int status, String messageId, String text) {
      this.status = status;
      this.messageId = messageId;
      this.text = text;
    }
  }

  final Code code;
  final List<String> variables;

  ApiError(Code code, String... variables) {
    super(null, null, false, false);
    this.code = code;
    this.variables = List.of(variables);
  }

  static ApiError invalid(String parameter, String why) {
    return new ApiError(Code.INVALID_VALUE, parameter, why);
  }

  /** Returns the text with its variables in place. */
  @Override
  public String getMessage() {
    String text = code.text;
    for (int n = 0; n < variables.size(); n++) {
      text = text.replace("%" + (n + 1), variables.get(n));
    }
    return text;
  }
}
