package dev.proxychain.server.internal.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.proxychain.server.internal.token.AdminToken;
import java.net.URLDecoder;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.eclipse.jetty.http.HttpException;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.util.Fields;
import org.jspecify.annotations.Nullable;

/** A request as its endpoint sees it. Whatever is malformed is thrown as a {@link Problem}. */
public final class Call {
  private static final Pattern JSON_TYPE =
      Pattern.compile("(?i)application/(merge-patch\\+)?json\\s*(;.*)?");

  private final Request request;
  private final Map<String, String> variables;
  private final Fields query;
  private final @Nullable AdminToken token;
  private final byte[] body;
  private final Preconditions preconditions;

  Call(Request request, Router.Match match, @Nullable AdminToken token, byte[] body) {
    this.request = request;
    this.variables = match.variables();
    this.query = queryOf(request, match.route().parameters());
    this.token = token;
    this.body = body;
    this.preconditions = Preconditions.of(request.getHeaders(), match.route());
  }

  private static Fields queryOf(Request request, Set<String> known) {
    Fields query;
    try {
      query = Request.extractQueryParameters(request, UTF_8);
    } catch (IllegalArgumentException | IllegalStateException | HttpException.RuntimeException e) {
      throw Problem.invalid("query", "It is not percent-encoded UTF-8.");
    }
    for (Fields.Field parameter : query) {
      if (!known.contains(parameter.getName())) {
        throw JsonBody.unknown(parameter.getName(), known);
      }
      if (parameter.getValues().size() > 1) {
        throw Problem.invalid(parameter.getName(), "Give it only once.");
      }
    }
    return query;
  }

  public AdminToken token() {
    return requireNonNull(token);
  }

  /** Returns a variable of the path, decoded. A plus sign stands for itself. */
  public String path(String name) {
    String sent = requireNonNull(variables.get(name)).replace("+", "%2B");
    try {
      // By way of bytes, since URLDecoder would replace bad UTF-8 and so merge two names.
      ByteBuffer bytes = ISO_8859_1.encode(URLDecoder.decode(sent, ISO_8859_1));
      return JsonBody.requireText(name, UTF_8.newDecoder().decode(bytes).toString());
    } catch (IllegalArgumentException | CharacterCodingException e) {
      throw Problem.invalid(name, "It is not percent-encoded UTF-8.");
    }
  }

  public Optional<String> query(String name) {
    return Optional.ofNullable(query.getValue(name)).map(text -> JsonBody.requireText(name, text));
  }

  public Preconditions preconditions() {
    return preconditions;
  }

  /** Returns the body, which must be an object with no members but these. */
  public JsonBody body(Set<String> members) {
    String type = request.getHeaders().get(HttpHeader.CONTENT_TYPE);
    if (type != null && !JSON_TYPE.matcher(type).matches()) {
      throw new Problem(
          HttpStatus.UNSUPPORTED_MEDIA_TYPE_415, "Content-Type", "Send application/json.");
    }
    return JsonBody.parse(body, members);
  }
}
