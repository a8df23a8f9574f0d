package dev.proxychain.servlet.internal;

import java.net.InetSocketAddress;
import java.net.URI;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import javax.servlet.ServletConfig;

/** A servlet's init parameters whose names start with {@code proxychain.}. */
public final class InitParameters {
  private static final String PREFIX = "proxychain.";

  private final ServletConfig config;
  private final Set<String> asked = new TreeSet<>();

  public InitParameters(ServletConfig config) {
    this.config = config;
  }

  /** Reads a value, and names the parameter if the parser rejects it. */
  public <T> Optional<T> optional(String name, Function<String, T> parser) {
    asked.add(PREFIX + name);
    try {
      return Optional.ofNullable(config.getInitParameter(PREFIX + name))
          .map(String::trim)
          .map(parser);
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(PREFIX + name + ": " + e.getMessage(), e);
    }
  }

  /** Reads one or more values, separated by commas or spaces. */
  public <T> Optional<List<T>> list(String name, Function<String, T> parser) {
    return optional(
        name,
        text -> {
          if (text.isEmpty()) {
            throw new IllegalArgumentException("it is empty; give a value, or leave it out");
          }
          return Arrays.stream(text.split("[,\\s]+")).map(parser).toList();
        });
  }

  public static IllegalArgumentException missing(String name) {
    return new IllegalArgumentException(PREFIX + name + " is missing; add it to sip.xml");
  }

  /** Rejects any parameter of ours that was not read, since a typing error may weaken a check. */
  public void requireAllKnown() {
    for (String name : Collections.list(config.getInitParameterNames())) {
      if (name.startsWith(PREFIX) && !asked.contains(name)) {
        throw new IllegalArgumentException(
            name + " is unknown, or needs another parameter. These apply: " + asked);
      }
    }
  }

  /** Returns a parser for constants that are written like {@code proxy-and-registrar}. */
  public static <E extends Enum<E>> Function<String, E> oneOf(Class<E> type) {
    List<E> constants = List.of(type.getEnumConstants());
    List<String> names =
        constants.stream().map(c -> c.name().toLowerCase(Locale.ROOT).replace('_', '-')).toList();
    return text -> {
      int index = names.indexOf(text.toLowerCase(Locale.ROOT));
      if (index < 0) {
        throw new IllegalArgumentException("\"" + text + "\" is not one of " + names);
      }
      return constants.get(index);
    };
  }

  /** Parses {@code host} or {@code host:port}, and does not resolve it. */
  public static InetSocketAddress hostPort(String text, int defaultPort) {
    URI uri = URI.create("//" + text);
    if (uri.getHost() == null || uri.getUserInfo() != null || !text.equals(uri.getAuthority())) {
      throw new IllegalArgumentException("\"" + text + "\" is not HOST or HOST:PORT");
    }
    return InetSocketAddress.createUnresolved(
        uri.getHost(), uri.getPort() < 0 ? defaultPort : uri.getPort());
  }

  /** Parses an IP address with a port, which is 0 if there is none. */
  public static InetSocketAddress peer(String text) {
    InetSocketAddress named = hostPort(text, 0);
    return new InetSocketAddress(Sources.ipAddress(named.getHostString()), named.getPort());
  }
}
