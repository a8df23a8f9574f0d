package dev.proxychain.examples.phone;

/** Sees each UDP datagram of a phone, exactly as it crosses the socket. */
@FunctionalInterface
public interface WireTap {
  /** Called just before a datagram is sent, or just after one is received. */
  void onDatagram(boolean sent, String text);
}
