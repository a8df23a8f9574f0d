package dev.proxychain.server.internal.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.proxychain.server.internal.http.Reply;
import dev.proxychain.server.internal.http.Route;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The console's page, and each file that the page names. They are read once, so no request's path
 * is ever looked up as a file. They hold no data, and need no token.
 */
public final class Console {
  private static final String FOLDER = "/dev/proxychain/server/console/";
  private static final Pattern LINK = Pattern.compile("(?:href|src)=\"console/([^\"]+)\"");
  private static final Map<String, String> TYPES =
      Map.of(
          "html", "text/html", "js", "text/javascript", "css", "text/css", "svg", "image/svg+xml");

  // With no Trusted Types policy, the browser refuses to make markup or a script of any string.
  private static final String POLICY =
      "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self';"
          + " base-uri 'none'; form-action 'none'; frame-ancestors 'none';"
          + " require-trusted-types-for 'script'; trusted-types 'none'";

  private Console() {}

  public static List<Route> routes() throws IOException {
    Reply page = replyOf("index.html");
    List<Route> routes = new ArrayList<>(List.of(Route.document("/", page)));
    for (Matcher link = LINK.matcher(page.body()); link.find(); ) {
      routes.add(Route.document("/console/" + link.group(1), replyOf(link.group(1))));
    }
    return routes;
  }

  private static Reply replyOf(String file) throws IOException {
    String type = requireNonNull(TYPES.get(file.substring(file.lastIndexOf('.') + 1)), file);
    Map<String, String> headers =
        Map.of(
            "Content-Type", type + "; charset=utf-8",
            "Content-Security-Policy", POLICY,
            "Cross-Origin-Opener-Policy", "same-origin",
            "Cross-Origin-Resource-Policy", "same-origin",
            "Referrer-Policy", "no-referrer");
    try (InputStream in = requireNonNull(Console.class.getResourceAsStream(FOLDER + file), file)) {
      return new Reply(200, headers, new String(in.readAllBytes(), UTF_8).strip());
    }
  }
}
