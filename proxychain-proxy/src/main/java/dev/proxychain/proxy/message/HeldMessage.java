package dev.proxychain.proxy.message;

import java.util.List;

/** A message as an engine has read it. One thread at a time works on it. */
public interface HeldMessage {
  TopVia topVia();

  String callId();

  /** Returns the CSeq number. */
  long sequence();

  /** Returns the values of the headers with this long name, in order. */
  List<String> headers(String name);

  void removeTopVia();

  byte[] encode();
}
