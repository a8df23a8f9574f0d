package dev.proxychain.identity.internal.assertion;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proxychain.Header;
import dev.proxychain.RequestView;
import dev.proxychain.identity.IdentityAlgorithm;
import dev.proxychain.internal.sip.MalformedException;
import dev.proxychain.internal.sip.NameAddress;
import dev.proxychain.internal.sip.RequestFields;
import dev.proxychain.internal.sip.Syntax;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The Identity and Identity-Info headers of RFC 4474, and the string that they sign. */
public final class Rfc4474Headers {
  private Rfc4474Headers() {}

  /** Returns why this request cannot carry a signature, or null if it can. */
  public static @Nullable String obstacle(RequestView request) throws MalformedException {
    if (!request.headers("Identity").isEmpty()) {
      return "The request has an Identity header already, and RFC 4474 allows only one";
    }
    List<String> contacts = request.headers("Contact");
    boolean surelyOne = contacts.size() == 1 && contacts.get(0).indexOf(',') < 0;
    return !surelyOne && NameAddress.parseAll(contacts).size() > 1
        ? "RFC 4474 cannot sign more than one Contact"
        : null;
  }

  public static Draft draft(
      RequestView request, String from, long date, IdentityAlgorithm algorithm, String url)
      throws MalformedException {
    return new Draft(
        digestString(request, from, date),
        signature ->
            List.of(
                new Header("Identity", '"' + Base64.getEncoder().encodeToString(signature) + '"'),
                new Header("Identity-Info", "<" + url + ">;alg=" + algorithm.token())));
  }

  /**
   * Returns the digest-string of section 9.
   *
   * @param from the URI in the request's From
   */
  public static byte[] digestString(RequestView request, String from, long date)
      throws MalformedException {
    String contact = RequestFields.optional(request, "Contact");
    String fields =
        field(from)
            + '|'
            + field(RequestFields.to(request).uri())
            + '|'
            + field(RequestFields.callId(request))
            + '|'
            + RequestFields.sequenceNumber(request)
            + ' '
            + field(method(request))
            + '|'
            + SipDate.format(date)
            + '|'
            + (contact == null ? "" : field(NameAddress.parse(contact).uri()))
            + '|';
    byte[] head = fields.getBytes(UTF_8);
    byte[] body = request.body();
    byte[] whole = Arrays.copyOf(head, head.length + body.length);
    System.arraycopy(body, 0, whole, head.length, body.length);
    return whole;
  }

  /** Only CSeq's method is signed, so the request line must agree with it. */
  private static String method(RequestView request) throws MalformedException {
    String sequence = RequestFields.required(request, "CSeq");
    int digits = 0;
    while (digits < sequence.length() && Syntax.isDigit(sequence.charAt(digits))) {
      digits++;
    }
    if (!sequence.substring(digits).trim().equals(request.method())) {
      throw new MalformedException("CSeq names another method than the request line");
    }
    return request.method();
  }

  /** SIP allows no bar in these fields. With one, two requests could share a digest-string. */
  private static String field(String text) throws MalformedException {
    if (text.indexOf('|') >= 0) {
      throw new MalformedException("A signed field contains a vertical bar");
    }
    return text;
  }

  static byte[] signature(String quoted) throws MalformedException {
    try {
      String base64 = HeaderValue.unfolded(quoted.substring(1, quoted.length() - 1));
      return Base64.getDecoder().decode(base64);
    } catch (IllegalArgumentException e) {
      throw new MalformedException("The Identity header is not base64");
    }
  }
}
