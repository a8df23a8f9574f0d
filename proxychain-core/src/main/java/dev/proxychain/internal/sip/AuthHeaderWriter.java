package dev.proxychain.internal.sip;

import dev.proxychain.internal.bytes.Bytes16;
import java.util.HexFormat;

/** Writes the value of a challenge or credentials header. No value can break out of its quotes. */
public final class AuthHeaderWriter {
  private final StringBuilder text = new StringBuilder(320);
  private String separator = " ";

  public AuthHeaderWriter(String scheme) {
    text.append(scheme);
  }

  public AuthHeaderWriter quoted(String name, String value) {
    if (Syntax.hasControlCharacter(value)) {
      throw new IllegalArgumentException("The " + name + " parameter has a control character");
    }
    start(name).append('"').append(value.replace("\\", "\\\\").replace("\"", "\\\"")).append('"');
    return this;
  }

  public AuthHeaderWriter quoted(String name, long number) {
    start(name).append('"').append(number).append('"');
    return this;
  }

  public AuthHeaderWriter quoted(String name, Bytes16 bytes) {
    start(name).append('"').append(bytes.toHex()).append('"');
    return this;
  }

  public AuthHeaderWriter quoted(String name, byte[] bytes) {
    start(name).append('"').append(HexFormat.of().formatHex(bytes)).append('"');
    return this;
  }

  /** Adds an unquoted value, which must not come from the network. */
  public AuthHeaderWriter token(String name, String value) {
    start(name).append(value);
    return this;
  }

  private StringBuilder start(String name) {
    text.append(separator).append(name).append('=');
    separator = ", ";
    return text;
  }

  @Override
  public String toString() {
    return text.toString();
  }
}
