package dev.proxychain.proxy.registrar;

import dev.proxychain.internal.sip.MalformedException;
import dev.proxychain.internal.sip.NameAddress;
import dev.proxychain.internal.sip.SipUri;
import dev.proxychain.internal.sip.Syntax;
import dev.proxychain.proxy.locate.Owner;
import dev.proxychain.proxy.routing.ProxyConfig;
import dev.proxychain.proxy.transport.Flow;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;

/**
 * One registered contact.
 *
 * @param contact its URI
 * @param parameters the Contact header's own, as written, without {@code expires}
 * @param flow that the REGISTER came over, and that requests for the phone take
 * @param path the trusted proxies between here and the phone (RFC 3327)
 * @param epoch that of the account as its {@link Owner}
 * @param sequence the CSeq number of the REGISTER that last changed it
 */
record Binding(
    String contact,
    List<String> parameters,
    Flow flow,
    List<String> path,
    String account,
    int epoch,
    String callId,
    long sequence,
    long expiresAtMillis) {
  private static final int FIXED_BYTES = 400;
  private static final int BYTES_PER_STRING = 48;
  private static final Pattern Q_VALUE = Pattern.compile("[01](\\.\\d{0,3})?");

  /** Returns whether both stand for one device: by URI, or by its instance (RFC 5626). */
  boolean isSameDevice(Binding other) {
    if (contact.equals(other.contact)) {
      return true;
    }
    String instance = parameter("+sip.instance");
    return comparable(contact).equals(comparable(other.contact))
        || (!instance.isEmpty()
            && instance.equals(other.parameter("+sip.instance"))
            && parameter("reg-id").equals(other.parameter("reg-id")));
  }

  Binding with(int connection, int epoch) {
    return new Binding(
        contact,
        parameters,
        flow.withConnection(connection),
        path,
        account,
        epoch,
        callId,
        sequence,
        expiresAtMillis);
  }

  /** Returns who registered it, at this address. */
  Owner owner(String address, ProxyConfig config) {
    return new Owner(account, epoch, address.equals(config.addressOf(account)) ? "" : address);
  }

  /** Returns an estimate, with its share of the table. */
  long heapBytes() {
    int text = contact.length() + account.length() + callId.length();
    return FIXED_BYTES + text + heapBytes(parameters) + heapBytes(path);
  }

  private static long heapBytes(List<String> strings) {
    long bytes = 0;
    for (int n = 0; n < strings.size(); n++) {
      bytes += BYTES_PER_STRING + strings.get(n).length();
    }
    return bytes;
  }

  /** Returns its q value, where none counts as the highest. */
  double preference() {
    String q = parameter("q");
    return Q_VALUE.matcher(q).matches() ? Double.parseDouble(q) : 1;
  }

  /** Returns the value for Contact in a registrar's response. */
  String describe(long nowMillis) {
    long seconds = Math.floorDiv(expiresAtMillis - nowMillis + 999, 1000);
    var value = new StringBuilder().append('<').append(contact).append('>');
    parameters.forEach(parameter -> value.append(';').append(parameter));
    return value.append(";expires=").append(seconds).toString();
  }

  private String parameter(String name) {
    try {
      return Objects.requireNonNullElse(new NameAddress(contact, parameters).parameter(name), "");
    } catch (MalformedException repeated) {
      return "";
    }
  }

  // Escapes, the case of the host, and the case and order of parameters make no difference.
  private static List<Object> comparable(String uri) {
    try {
      SipUri parts = SipUri.parse(uri);
      var parameters = new HashSet<>(List.of(Syntax.lowerCase(parts.parameters()).split(";", -1)));
      return List.of(parts.scheme(), parts.user(), parts.host(), parts.port(), parameters);
    } catch (MalformedException e) {
      return List.of(uri);
    }
  }
}
