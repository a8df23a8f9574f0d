package dev.proxychain.server.internal.account;

import static java.util.Objects.requireNonNull;

import dev.proxychain.internal.directory.Cidr;
import dev.proxychain.internal.directory.Profile;
import dev.proxychain.internal.sip.IpLiterals;
import dev.proxychain.internal.sip.MalformedException;
import dev.proxychain.internal.sip.SipUri;
import dev.proxychain.internal.sip.Syntax;
import dev.proxychain.server.internal.change.Refusal;
import java.math.BigInteger;
import java.net.InetAddress;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The rules for an account's sources, and for the contact of one that is known by them. */
public final class Sources {
  private static final int MAX_TEXT_LENGTH = 100;
  private static final int MAX_IPV4_HOST_BITS = 24;
  private static final int MAX_IPV6_HOST_BITS = 96;
  private static final int IPV6_BITS = 128;
  private static final int SIP_PORT = 5060;
  private static final int TLS_PORT = 5061;
  private static final Pattern TRANSPORT = Pattern.compile("(;transport=(udp|tcp|tls))?");
  private static final String CONTACT_RULE =
      "A contact is sip:IP:PORT and perhaps ;transport=udp, tcp or tls, such as sip:192.0.2.10:5060.";

  private Sources() {}

  /** Reads what an operator wrote, and drops repeats. */
  public static List<Cidr> parse(List<String> texts) {
    if (texts.size() > Profile.MAX_SOURCES) {
      throw Refusal.invalid(
          "sources", "An account has at most " + Profile.MAX_SOURCES + " sources.");
    }
    Map<List<BigInteger>, Cidr> networks = new LinkedHashMap<>();
    for (String text : texts) {
      Cidr network =
          Refusal.parsing("sources", () -> Cidr.parse(text.length() > MAX_TEXT_LENGTH ? "" : text));
      networks.putIfAbsent(endsOf(network), network);
    }
    return List.copyOf(networks.values());
  }

  /** Reads what an operator wrote, and returns it as {@link Profile#contact} spells it. */
  public static String parseContact(String text) {
    SipUri uri = uriOf(text);
    String transport = Syntax.lowerCase(uri.parameters());
    int usualPort = transport.endsWith("tls") ? TLS_PORT : SIP_PORT;
    return "sip:" + uri.host() + ":" + (uri.port() == 0 ? usualPort : uri.port()) + transport;
  }

  private static SipUri uriOf(String contact) {
    try {
      SipUri uri = SipUri.parse(contact);
      if (contact.length() <= MAX_TEXT_LENGTH
          && !contact.contains("?")
          && uri.scheme().equals("sip")
          && uri.user().isEmpty()
          && IpLiterals.parse(uri.host()) != null
          && TRANSPORT.matcher(Syntax.lowerCase(uri.parameters())).matches()) {
        return uri;
      }
    } catch (MalformedException e) {
      throw Refusal.invalid("contact", CONTACT_RULE);
    }
    throw Refusal.invalid("contact", CONTACT_RULE);
  }

  /** Returns the usual port at the first source if that is one address, and otherwise nothing. */
  public static String defaultContact(List<Cidr> sources) {
    if (sources.isEmpty() || !sources.get(0).first().equals(sources.get(0).last())) {
      return "";
    }
    String address = sources.get(0).text().replaceAll("[\\[\\]]|/.*", "");
    return parseContact(address.contains(":") ? "sip:[" + address + "]" : "sip:" + address);
  }

  public static boolean containContact(List<Cidr> sources, String contact) {
    InetAddress address = requireNonNull(IpLiterals.parse(uriOf(contact).host()));
    return sources.stream().anyMatch(network -> network.contains(address));
  }

  static void check(Profile profile, Secrets secrets) {
    if (!secrets.isNone()) {
      if (!profile.contact().isEmpty()) {
        throw Refusal.invalid(
            "contact",
            "An account with a secret registers, and has no fixed contact. Leave out one of them.");
      }
    } else if (profile.sources().isEmpty()) {
      throw Refusal.invalid(
          "sources",
          "An account with no secret and no source would admit anyone. Give it a password, a key or a source.");
    } else if (profile.sources().stream().anyMatch(Sources::isVast)) {
      throw Refusal.invalid(
          "sources",
          "An account with no secret admits everyone in its sources. Narrow each to a /8, or in IPv6 a /32, or less.");
    } else if (profile.contact().isEmpty()) {
      throw Refusal.invalid(
          "contact",
          "An account with no secret needs a contact, unless its first source is a single address."
              + " Give one, such as sip:192.0.2.10:5060.");
    } else if (!containContact(profile.sources(), profile.contact())) {
      throw Refusal.invalid(
          "contact",
          "The contact %s is in none of the account's sources. Change one of them."
              .formatted(profile.contact()));
    }
  }

  private static boolean isVast(Cidr network) {
    int hostBits = network.last().subtract(network.first()).bitLength();
    return hostBits
        > (network.first().testBit(IPV6_BITS) ? MAX_IPV6_HOST_BITS : MAX_IPV4_HOST_BITS);
  }

  /** Returns whether both are the same networks, in any order and spelling. */
  static boolean areSame(List<Cidr> these, List<Cidr> those) {
    return these.equals(those) || endsOf(these).equals(endsOf(those));
  }

  private static Set<List<BigInteger>> endsOf(List<Cidr> networks) {
    return networks.stream().map(Sources::endsOf).collect(Collectors.toSet());
  }

  private static List<BigInteger> endsOf(Cidr network) {
    return List.of(network.first(), network.last());
  }

  /** Leaves out the networks that lie in another. Two networks overlap in no other way. */
  static List<Cidr> outermost(List<Cidr> sources) {
    List<Cidr> sorted = new ArrayList<>(sources);
    sorted.sort(
        Comparator.comparing(Cidr::first).thenComparing(Cidr::last, Comparator.reverseOrder()));
    List<Cidr> kept = new ArrayList<>();
    for (Cidr network : sorted) {
      if (kept.isEmpty() || kept.get(kept.size() - 1).last().compareTo(network.first()) < 0) {
        kept.add(network);
      }
    }
    return kept;
  }
}
