package dev.proxychain.benchmarks.planner;

import dev.proxychain.benchmarks.planner.Setting.Auth;
import dev.proxychain.proxy.transport.Transport;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * The component model of Shen et al., section V: a call costs the sum of the parts that it uses.
 */
record CostModel(Map<Component, Double> costs) {

  static List<Component> componentsOf(Setting setting) {
    List<Component> parts = new ArrayList<>(List.of(Component.UDP_DATA));
    boolean tls = setting.transport() == Transport.TLS;
    if (setting.transport().isStream()) {
      parts.add(Component.TCP_DATA);
    }
    if (tls) {
      parts.add(Component.TLS_ENCRYPTION);
    }
    if (setting.auth() == Auth.PROXYCHAIN) {
      parts.add(Component.PROXYCHAIN);
    } else if (setting.auth() != Auth.NONE) {
      parts.add(Component.valueOf("DIGEST_OVER_" + setting.transport()));
    }
    if (setting.auth() == Auth.DIGEST) {
      parts.add(Component.FETCH_ON_EVERY_CALL);
    }
    if (setting.mode().accepts()) {
      parts.add(Component.TCP_ACCEPT);
    }
    if (setting.mode().connects()) {
      parts.add(Component.TCP_CONNECT);
    }
    if (tls && setting.mode().accepts()) {
      parts.add(Component.valueOf("TLS_ACCEPT_" + setting.handshake()));
    }
    if (tls && setting.mode().connects()) {
      parts.add(Component.valueOf("TLS_CONNECT_" + setting.handshake()));
    }
    return parts;
  }

  double costOf(Component part) {
    Double cost = costs.get(part);
    if (cost == null) {
      throw new IllegalArgumentException("The calibration has no cost for " + Setting.word(part));
    }
    return cost;
  }

  double costOf(Setting setting) {
    return componentsOf(setting).stream().mapToDouble(this::costOf).sum();
  }
}
