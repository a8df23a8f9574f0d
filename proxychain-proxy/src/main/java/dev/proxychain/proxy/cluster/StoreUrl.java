package dev.proxychain.proxy.cluster;

import io.lettuce.core.RedisURI;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Where Redis is.
 *
 * @param servers the one server, the Sentinels, or some of a Cluster's nodes
 * @param master the name under which the Sentinels know it; otherwise empty
 */
public record StoreUrl(
    Topology topology, boolean tls, List<Server> servers, int database, String master) {

  /** How Redis is run. */
  public enum Topology {
    SINGLE,
    SENTINEL,
    CLUSTER
  }

  /** A name or an address, which for IPv6 has no brackets. */
  public record Server(String host, int port) {}

  private static final Pattern FORM =
      Pattern.compile("redis(s?)(|-sentinel|-cluster)://([^/#]+)(?:/(\\d{1,4})?)?(?:#([\\w.-]+))?");
  private static final Pattern SERVER =
      Pattern.compile("(?:\\[([\\p{XDigit}:.]+)]|([\\w.-]+))(?::(\\d{1,5}))?");

  /** Reads the value of {@code --location}. No error repeats it, since it might hold a password. */
  public static StoreUrl parse(String text) {
    require(
        text.indexOf('@') < 0,
        "takes no user or password; give --location-user and --location-password-file");
    Matcher parts = FORM.matcher(text);
    require(
        parts.matches(),
        "is redis://HOST:PORT, redis-sentinel://HOST:PORT,...#MASTER or"
            + " redis-cluster://HOST:PORT,...; write rediss for TLS");
    Topology topology =
        switch (parts.group(2)) {
          case "-sentinel" -> Topology.SENTINEL;
          case "-cluster" -> Topology.CLUSTER;
          default -> Topology.SINGLE;
        };
    List<Server> servers = new ArrayList<>();
    for (String server : parts.group(3).split(",", -1)) {
      servers.add(server(server, topology));
    }
    int database = parts.group(4) == null ? 0 : Integer.parseInt(parts.group(4));
    String master = parts.group(5) == null ? "" : parts.group(5);
    require(
        topology != Topology.SINGLE || servers.size() == 1,
        "has several servers only as redis-sentinel:// or redis-cluster://");
    require(
        (topology == Topology.SENTINEL) != master.isEmpty(),
        "ends in #MASTER if, and only if, it is redis-sentinel://");
    require(topology != Topology.CLUSTER || database == 0, "names no database of a Redis Cluster");
    return new StoreUrl(
        topology, !parts.group(1).isEmpty(), List.copyOf(servers), database, master);
  }

  private static Server server(String text, Topology topology) {
    Matcher parts = SERVER.matcher(text);
    require(parts.matches(), "names each server as HOST:PORT, with an IPv6 host in brackets");
    int usual =
        topology == Topology.SENTINEL
            ? RedisURI.DEFAULT_SENTINEL_PORT
            : RedisURI.DEFAULT_REDIS_PORT;
    int port = parts.group(3) == null ? usual : Integer.parseInt(parts.group(3));
    require(port >= 1 && port <= 0xffff, "needs a port from 1 to 65535");
    return new Server(parts.group(1) != null ? parts.group(1) : parts.group(2), port);
  }

  private static void require(boolean condition, String rule) {
    if (!condition) {
      throw new IllegalArgumentException("--location " + rule);
    }
  }
}
