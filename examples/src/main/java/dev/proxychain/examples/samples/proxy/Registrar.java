package dev.proxychain.examples.samples.proxy;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import gov.nist.javax.sip.address.AddressFactoryImpl;
import gov.nist.javax.sip.header.Contact;
import gov.nist.javax.sip.header.HeaderFactoryImpl;
import gov.nist.javax.sip.message.SIPRequest;
import gov.nist.javax.sip.message.SIPResponse;
import java.net.URLDecoder;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import javax.sip.InvalidArgumentException;
import javax.sip.address.SipURI;
import javax.sip.address.URI;
import javax.sip.header.ContactHeader;
import javax.sip.header.RecordRouteHeader;
import javax.sip.header.RequireHeader;
import javax.sip.message.Response;
import org.jspecify.annotations.Nullable;

/**
 * Keeps bindings in memory (RFC 3261 10.3). The guard has already checked that the sender of a
 * REGISTER owns the address in its To. Thread-safe.
 */
final class Registrar {
  static final int MAX_ADDRESSES = 100_000;
  static final int MAX_CONTACTS = 5;
  private static final int MAX_SECONDS = 3600;
  private static final int MAX_BINDING_CHARS = 1024;

  /**
   * One contact of an address of record.
   *
   * @param source where the REGISTER came from. Requests go there, whatever the contact says.
   */
  record Binding(URI contact, Peer source, Instant expiry, String callId, long sequence) {}

  private final Set<String> ownHosts;
  private final Clock clock;
  private final int maxAddresses;
  // Each list has its newest binding last.
  private final Map<String, List<Binding>> bindings = new HashMap<>();
  private Instant nextPurge = Instant.MIN;

  Registrar(Set<String> ownHosts, Clock clock, int maxAddresses) {
    this.ownHosts = ownHosts;
    this.clock = clock;
    this.maxAddresses = maxAddresses;
  }

  /** Returns the binding that was refreshed last, since this proxy does not fork. */
  synchronized @Nullable Binding find(URI target) {
    List<Binding> live = live(addressOfRecord(target), clock.instant());
    return live.isEmpty() ? null : live.get(live.size() - 1);
  }

  /** Applies all of a REGISTER or none of it, and returns the response. */
  synchronized SIPResponse register(SIPRequest request, Peer source)
      throws InvalidArgumentException {
    if (request.hasHeader(RequireHeader.NAME)) {
      return Responses.badExtension(request, RequireHeader.NAME);
    }
    String address = addressOfRecord(request.getTo().getAddress().getURI());
    if (address.isEmpty()) {
      return request.createResponse(Response.NOT_FOUND);
    }
    Instant now = clock.instant();
    String callId = request.getCallId().getCallId();
    long sequence = request.getCSeq().getSeqNumber();
    List<Contact> contacts =
        request.hasHeader(Contact.NAME) ? request.getContactHeaders() : List.of();
    List<Binding> before = live(address, now);
    List<Binding> after = new ArrayList<>(before);

    for (Contact contact : contacts) {
      boolean all = contact.getAddress().isWildcard();
      URI uri = contact.getAddress().getURI();
      int seconds = seconds(contact, request);
      if (all
          ? contacts.size() > 1 || seconds != 0
          : (address + callId + uri).length() > MAX_BINDING_CHARS) {
        return request.createResponse(Response.BAD_REQUEST);
      }
      Predicate<Binding> named = old -> all || old.contact().equals(uri);
      if (before.stream()
          .filter(named)
          .anyMatch(old -> old.callId().equals(callId) && old.sequence() >= sequence)) {
        return request.createResponse(Response.SERVER_INTERNAL_ERROR, "Out of Order");
      }
      after.removeIf(named);
      if (seconds > 0) {
        after.add(new Binding(uri, source, now.plusSeconds(seconds), callId, sequence));
      }
    }
    after.subList(0, Math.max(0, after.size() - MAX_CONTACTS)).clear();

    if (after.isEmpty()) {
      bindings.remove(address);
    } else if (bindings.containsKey(address) || hasRoom(now)) {
      bindings.put(address, after);
    } else {
      return request.createResponse(Response.SERVICE_UNAVAILABLE);
    }
    return listing(request, after, now);
  }

  private static int seconds(Contact contact, SIPRequest request) {
    int asked = contact.getExpires();
    if (asked < 0 && request.getExpires() != null) {
      asked = request.getExpires().getExpires();
    }
    return asked < 0 ? MAX_SECONDS : Math.min(asked, MAX_SECONDS);
  }

  private static SIPResponse listing(SIPRequest request, List<Binding> current, Instant now)
      throws InvalidArgumentException {
    SIPResponse ok = request.createResponse(Response.OK);
    ok.removeHeader(RecordRouteHeader.NAME);
    for (Binding binding : current) {
      ContactHeader contact =
          new HeaderFactoryImpl()
              .createContactHeader(new AddressFactoryImpl().createAddress(binding.contact()));
      contact.setExpires((int) Math.max(1, Duration.between(now, binding.expiry()).toSeconds()));
      ok.addHeader(contact);
    }
    return ok;
  }

  private List<Binding> live(String address, Instant now) {
    return bindings.getOrDefault(address, List.of()).stream()
        .filter(binding -> binding.expiry().isAfter(now))
        .toList();
  }

  // Expired addresses stay until their room is needed. A full table is scanned once a second at
  // most.
  private boolean hasRoom(Instant now) {
    if (bindings.size() >= maxAddresses && !now.isBefore(nextPurge)) {
      bindings.keySet().removeIf(address -> live(address, now).isEmpty());
      nextPurge = now.plusSeconds(1);
    }
    return bindings.size() < maxAddresses;
  }

  /** Returns {@code user@host} with escapes undone, or nothing if the URI has no such form. */
  private String addressOfRecord(URI uri) {
    if (!(uri instanceof SipURI sip) || sip.getUser() == null) {
      return "";
    }
    // URLDecoder would read a plus sign as a space.
    String user = URLDecoder.decode(sip.getUser().replace("+", "%2B"), ISO_8859_1);
    String host = sip.getHost().toLowerCase(Locale.ROOT);
    // All of the proxy's own hosts are one domain.
    return user + "@" + (ownHosts.contains(host) ? "" : host);
  }
}
