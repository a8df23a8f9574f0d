package dev.proxychain.internal.digest;

import java.util.EnumMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** An account's HA1 values. Immutable. Only an issuer ever holds one. */
public final class Ha1Set {
  public static final Ha1Set EMPTY = new Ha1Set(new EnumMap<>(Ha1Kind.class));

  private final Map<Ha1Kind, byte[]> values;

  private Ha1Set(Map<Ha1Kind, byte[]> values) {
    this.values = values;
  }

  /** Returns every kind of HA1, since the password will not be kept to make others later. */
  public static Ha1Set fromPassword(String username, String realm, String password) {
    Map<Ha1Kind, byte[]> values = new EnumMap<>(Ha1Kind.class);
    for (Ha1Kind kind : Ha1Kind.values()) {
      String name = kind.withRealm() ? username + "@" + realm : username;
      values.put(kind, kind.hash().ha1(name, realm, password));
    }
    return new Ha1Set(values);
  }

  public Ha1Set with(Ha1Kind kind, byte[] ha1) {
    if (ha1.length != kind.hash().length()) {
      throw new IllegalArgumentException("Wrong length for an HA1 of kind " + kind);
    }
    Map<Ha1Kind, byte[]> more = new EnumMap<>(Ha1Kind.class);
    more.putAll(values);
    more.put(kind, ha1.clone());
    return new Ha1Set(more);
  }

  public byte @Nullable [] get(Ha1Kind kind) {
    byte[] ha1 = values.get(kind);
    return ha1 == null ? null : ha1.clone();
  }

  public boolean isEmpty() {
    return values.isEmpty();
  }

  @Override
  public String toString() {
    return "Ha1Set" + values.keySet();
  }
}
