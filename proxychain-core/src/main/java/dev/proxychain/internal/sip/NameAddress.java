package dev.proxychain.internal.sip;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One value of From, To, Contact, Route and the like (RFC 3261 section 20.10).
 *
 * @param uri as written, without brackets or display name
 * @param parameters the header's own parameters, each as written: {@code name} or {@code
 *     name=value}
 */
public record NameAddress(String uri, List<String> parameters) {

  /** Parses a header that holds exactly one address. */
  public static NameAddress parse(String value) throws MalformedException {
    if (value.indexOf(',') >= 0 && Syntax.split(value, ',').size() != 1) {
      throw new MalformedException("Several addresses where one belongs");
    }
    return parseOne(value);
  }

  /** Parses every address of a list header, over all of its lines. */
  public static List<NameAddress> parseAll(List<String> lines) throws MalformedException {
    List<NameAddress> addresses = new ArrayList<>(lines.size());
    for (String line : lines) {
      for (String value : Syntax.split(line, ',')) {
        addresses.add(parseOne(value));
      }
    }
    return addresses;
  }

  private static NameAddress parseOne(String value) throws MalformedException {
    int end = Syntax.endOfPart(value, ';', 0);
    List<String> parameters = end == value.length() ? List.of() : Syntax.split(value, ';', end + 1);
    String address = value.substring(0, end).trim();
    int afterName = address.startsWith("\"") ? Syntax.endOfQuoted(address, 0) : 0;
    int open = address.indexOf('<', afterName);
    String uri = address;
    if (open >= 0) {
      // A stray quote or bracket would let two parsers find different URIs.
      if (address.lastIndexOf('"', open) >= afterName
          || address.indexOf('>', afterName) != address.length() - 1) {
        throw new MalformedException("Malformed address");
      }
      uri = address.substring(open + 1, address.length() - 1).trim();
    } else if (uri.indexOf('?') >= 0 || (uri.indexOf('@') < 0 && value.indexOf('@', end) >= 0)) {
      // Without brackets a semicolon ends the URI, but some parsers read on in a user or a header.
      throw new MalformedException("Malformed address");
    }
    if (!uri.equals("*")) {
      SipUri.requireAbsolute(uri);
    }
    return new NameAddress(uri, parameters);
  }

  /** Returns a parameter's value, empty if it has none, or null if the parameter is absent. */
  public @Nullable String parameter(String name) throws MalformedException {
    String found = null;
    for (String parameter : parameters) {
      if (isNamed(parameter, name)) {
        int equals = parameter.indexOf('=');
        if (found != null) {
          throw new MalformedException("Repeated " + name + " parameter");
        }
        found = equals < 0 ? "" : parameter.substring(equals + 1).trim();
      }
    }
    return found;
  }

  /** Returns the address without this parameter. */
  public NameAddress without(String name) {
    List<String> kept = new ArrayList<>(parameters);
    kept.removeIf(parameter -> isNamed(parameter, name));
    return new NameAddress(uri, List.copyOf(kept));
  }

  private static boolean isNamed(String parameter, String name) {
    int end = name.length();
    if (!parameter.regionMatches(true, 0, name, 0, end)) {
      return false;
    }
    while (end < parameter.length() && parameter.charAt(end) <= ' ') {
      end++;
    }
    return end == parameter.length() || parameter.charAt(end) == '=';
  }

  /** Returns the tag, which is empty if there is none. */
  public String tag() throws MalformedException {
    String tag = parameter("tag");
    if (tag == null) {
      return "";
    }
    if (tag.indexOf(' ') >= 0 || tag.indexOf('\t') >= 0) {
      throw new MalformedException("Malformed tag parameter");
    }
    return tag;
  }
}
