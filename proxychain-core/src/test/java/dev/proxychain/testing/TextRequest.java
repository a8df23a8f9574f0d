package dev.proxychain.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proxychain.RequestView;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** A well-formed request held as text, for tests that need no SIP stack. */
public record TextRequest(String text) implements RequestView {
  private static final Map<String, String> LONG_NAMES =
      Map.of(
          "f",
          "from",
          "t",
          "to",
          "i",
          "call-id",
          "m",
          "contact",
          "v",
          "via",
          "r",
          "refer-to",
          "l",
          "content-length",
          "c",
          "content-type",
          "y",
          "identity",
          "n",
          "identity-info");

  /** Returns a request from {@code sip:USER@example.com} to Bob, outside any dialog. */
  public static TextRequest of(String method, String user, String callId) {
    boolean register = method.equals("REGISTER");
    return new TextRequest(
        String.join(
            "\r\n",
            method + (register ? " sip:example.com" : " sip:bob@example.com") + " SIP/2.0",
            "Via: SIP/2.0/UDP 127.0.0.1:5070;branch=z9hG4bK" + callId,
            "Max-Forwards: 70",
            "From: <sip:" + user + "@example.com>;tag=a1",
            "To: <sip:" + (register ? user : "bob") + "@example.com>",
            "Call-ID: " + callId,
            "CSeq: 1 " + method,
            "Contact: <sip:" + user + "@127.0.0.1:5070>",
            "Content-Length: 0",
            "",
            ""));
  }

  /** Returns this request with one more header, after the others. */
  public TextRequest with(String name, String value) {
    int end = endOfHeaders();
    return new TextRequest(
        text.substring(0, end) + "\r\n" + name + ": " + value + text.substring(end));
  }

  /** Returns this request with some text changed, which must be there. */
  public TextRequest replace(String target, String replacement) {
    if (!text.contains(target)) {
      throw new IllegalArgumentException("the request has no " + target);
    }
    return new TextRequest(text.replace(target, replacement));
  }

  /** Returns whether the text has a request line and an empty line, as the other methods assume. */
  public boolean isFramed() {
    return endOfHeaders() > 0 && text.substring(0, text.indexOf('\r')).split(" ", -1).length == 3;
  }

  public byte[] bytes() {
    return text.getBytes(UTF_8);
  }

  @Override
  public String method() {
    return text.substring(0, text.indexOf(' '));
  }

  @Override
  public String requestUri() {
    int start = text.indexOf(' ') + 1;
    return text.substring(start, text.indexOf(' ', start));
  }

  @Override
  public List<String> headers(String name) {
    String head = text.substring(0, endOfHeaders());
    return (head.contains("\r\n ") || head.contains("\r\n\t")
            ? head.replaceAll("\r\n[ \t]+", " ")
            : head)
        .lines()
        .skip(1)
        .filter(line -> nameOf(line).equalsIgnoreCase(name))
        .map(line -> line.substring(line.indexOf(':') + 1).trim())
        .toList();
  }

  @Override
  public byte[] body() {
    return text.substring(endOfHeaders() + 4).getBytes(UTF_8);
  }

  private int endOfHeaders() {
    return text.indexOf("\r\n\r\n");
  }

  private static String nameOf(String line) {
    String name = line.split(":", 2)[0].trim().toLowerCase(Locale.ROOT);
    return LONG_NAMES.getOrDefault(name, name);
  }
}
