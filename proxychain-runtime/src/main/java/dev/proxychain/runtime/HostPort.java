package dev.proxychain.runtime;

import dev.proxychain.internal.log.Causes;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.util.NetUtil;
import java.net.InetSocketAddress;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads and writes {@code HOST:PORT}, with an IPv6 address in brackets. */
public final class HostPort {
  private static final Pattern FORM = Pattern.compile("(?:\\[(.+)]|([^:\\[\\]/]+)):(\\d{1,5})");
  private static final int MAX_PORT = 65_535;

  private HostPort() {}

  /**
   * Returns the address unresolved, so that a name is looked up when it is used.
   *
   * @throws IllegalArgumentException if the text has another form
   */
  public static InetSocketAddress parse(String text) {
    Matcher form = FORM.matcher(text);
    if (!form.matches() || Integer.parseInt(form.group(3)) > MAX_PORT) {
      throw new IllegalArgumentException(
          "'" + text + "' is not HOST:PORT, such as 127.0.0.1:7400 or [::1]:7400");
    }
    String host = form.group(1) != null ? form.group(1) : form.group(2);
    return InetSocketAddress.createUnresolved(host, Integer.parseInt(form.group(3)));
  }

  public static InetSocketAddress resolve(InetSocketAddress address) {
    var resolved =
        address.isUnresolved()
            ? new InetSocketAddress(address.getHostString(), address.getPort())
            : address;
    if (resolved.isUnresolved()) {
      throw new Failure("The host " + address.getHostString() + " is unknown. Check its spelling.");
    }
    return resolved;
  }

  public static String format(InetSocketAddress address) {
    return NetUtil.toSocketAddressString(address);
  }

  /** Binds a listener, or says why that is not possible. */
  public static Channel bind(ServerBootstrap bootstrap, InetSocketAddress address) {
    ChannelFuture bound = bootstrap.bind(resolve(address)).awaitUninterruptibly();
    if (!bound.isSuccess()) {
      throw new Failure(
          "Cannot listen on %s: %s. Choose a free port on one of this machine's addresses."
              .formatted(format(address), Causes.describe(bound.cause())),
          bound.cause());
    }
    return bound.channel();
  }
}
