package dev.proxychain.jainsip;

import dev.proxychain.ClientExchange;
import dev.proxychain.Header;
import dev.proxychain.internal.sip.AuthHeader;
import dev.proxychain.jainsip.internal.JainRequest;
import dev.proxychain.jainsip.internal.Messages;
import java.util.List;
import java.util.stream.Stream;
import javax.sip.message.Request;
import javax.sip.message.Response;

/** The authentication headers in a user agent's messages. */
final class Credentials {
  private Credentials() {}

  /** Removes Proxychain and Digest credentials. Other schemes are the application's. */
  static void remove(Request request) {
    for (String name : List.of(AuthHeader.PROXY_AUTHORIZATION, AuthHeader.AUTHORIZATION)) {
      Messages.removeIf(
          request, name, value -> isDigest(value) || AuthHeader.hasScheme(value, AuthHeader.PC));
    }
  }

  static void add(Request request, ClientExchange exchange) {
    exchange.credentials(new JainRequest(request)).forEach(header -> Messages.add(request, header));
  }

  static void copyDigest(Request invite, Request ack, boolean includingProxies) {
    copyDigest(invite, ack, AuthHeader.AUTHORIZATION);
    if (includingProxies) {
      copyDigest(invite, ack, AuthHeader.PROXY_AUTHORIZATION);
    }
  }

  private static void copyDigest(Request invite, Request ack, String name) {
    Messages.headers(invite, name).stream()
        .filter(header -> isDigest(header.getHeaderValue()))
        .forEach(header -> Messages.add(ack, new Header(name, header.getHeaderValue())));
  }

  static List<Header> challenges(Response response) {
    return Stream.of(AuthHeader.PROXY_AUTHENTICATE, AuthHeader.WWW_AUTHENTICATE)
        .flatMap(name -> Messages.headers(response, name).stream())
        .map(header -> new Header(header.getName(), header.getHeaderValue()))
        .toList();
  }

  private static boolean isDigest(String value) {
    return AuthHeader.hasScheme(value, AuthHeader.DIGEST);
  }
}
