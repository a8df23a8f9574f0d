package dev.proxychain.proxy.registrar;

import dev.proxychain.internal.bytes.Fields;
import dev.proxychain.internal.sip.MalformedException;
import dev.proxychain.internal.sip.NameAddress;
import dev.proxychain.internal.sip.Syntax;
import dev.proxychain.proxy.locate.Owner;
import dev.proxychain.proxy.routing.ProxyConfig;
import dev.proxychain.proxy.transport.Flow;
import java.nio.ByteBuffer;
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
 * @param aliases the other addresses of record whose calls it gets
 * @param origin orders it among the bindings of a cluster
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
    long expiresAtMillis,
    List<String> aliases,
    Origin origin) {
  private static final int FIXED_BYTES = 400;
  private static final int BYTES_PER_STRING = 48;
  private static final int BYTES_PER_ALIAS = 200;
  private static final Pattern Q_VALUE = Pattern.compile("[01](\\.\\d{0,3})?");

  Binding(
      String contact,
      List<String> parameters,
      Flow flow,
      List<String> path,
      String account,
      int epoch,
      String callId,
      long sequence,
      long expiresAtMillis,
      List<String> aliases) {
    this(
        contact,
        parameters,
        flow,
        path,
        account,
        epoch,
        callId,
        sequence,
        expiresAtMillis,
        aliases,
        Origin.UNSHARED);
  }

  /**
   * Returns whether one replaces the other. Two devices behind different NATs may have one Contact,
   * so where both name their instance, that decides (RFC 5626 section 6).
   */
  boolean isSameAs(Binding other) {
    String instance = instance();
    if (instance.isEmpty() || other.instance().isEmpty()) {
      return UriEquality.holds(contact, other.contact);
    }
    boolean bothNumbered = !regId().isEmpty() && !other.regId().isEmpty();
    return instance.equals(other.instance()) && (!bothNumbered || regId().equals(other.regId()));
  }

  /** Returns whether this proxy took its REGISTER. */
  boolean isOwn() {
    return origin.holder() == null;
  }

  /** Returns whether a later REGISTER at another proxy has moved or removed it. */
  boolean givesWayTo(Binding other) {
    boolean later = other.origin.atMillis() > origin.atMillis();
    if (other.origin.removal()) {
      return later && isSameAs(other);
    }
    if (origin.hasSameHolder(other.origin)) {
      return false;
    }
    // A phone keeps its Call-ID when it moves, though a NAT may give it another Contact.
    return (callId.equals(other.callId) && sequence != other.sequence)
        ? other.sequence > sequence && (isSameAs(other) || hasSameNames(other))
        : later && isSameAs(other);
  }

  private boolean hasSameNames(Binding other) {
    return account.equals(other.account)
        && instance().equals(other.instance())
        && regId().equals(other.regId());
  }

  /** Returns what names it to the cluster's other proxies, and outlasts a change of its flow. */
  long deviceId() {
    Fields names =
        Fields.of(account).text(instance().isEmpty() ? contact : instance()).text(regId());
    return ByteBuffer.wrap(names.sha256()).getLong();
  }

  /** Returns what names the device, or nothing. */
  String instance() {
    return parameters.isEmpty() ? "" : Syntax.lowerCase(parameter("+sip.instance"));
  }

  /** Returns what tells its flow from the device's others, or nothing. */
  String regId() {
    return instance().isEmpty() ? "" : parameter("reg-id");
  }

  Binding with(int connection, int epoch) {
    return with(flow.withConnection(connection), epoch, aliases, origin);
  }

  private Binding with(Flow flow, int epoch, List<String> aliases, Origin origin) {
    return new Binding(
        contact,
        parameters,
        flow,
        path,
        account,
        epoch,
        callId,
        sequence,
        expiresAtMillis,
        aliases,
        origin);
  }

  Binding withAliases(List<String> aliases) {
    return with(flow, epoch, aliases, origin);
  }

  Binding withOrigin(Origin origin) {
    return with(flow, epoch, aliases, origin);
  }

  /** Returns who registered it, at this address. */
  Owner owner(String address, ProxyConfig config) {
    // What an edge notes of a flow has no Contact, and leaves addresses to the upstream.
    boolean own = contact.isEmpty() || address.equals(config.addressOf(account));
    return new Owner(account, epoch, own ? "" : address);
  }

  /** Returns an estimate, with its share of the table. */
  long heapBytes() {
    // The index of contacts may have the text again.
    int text = 2 * contact.length() + account.length() + callId.length();
    return FIXED_BYTES
        + text
        + heapBytes(parameters)
        + heapBytes(path)
        + heapBytes(aliases)
        + (long) aliases.size() * BYTES_PER_ALIAS;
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
}
