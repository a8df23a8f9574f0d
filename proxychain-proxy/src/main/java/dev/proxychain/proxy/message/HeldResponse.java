package dev.proxychain.proxy.message;

/** A response as an engine has read it. */
public interface HeldResponse extends HeldMessage {
  int status();

  /** Returns the method in CSeq. */
  String method();

  /** Returns whether it has more Vias than the top one. */
  boolean hasSecondVia();

  void remove(String name);
}
