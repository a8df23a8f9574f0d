package dev.proxychain.internal.table;

/** Sizes the tables whose entries a sender can make large, so that they fill before the heap. */
public final class Heap {
  private static final long MAX_BYTES = Runtime.getRuntime().maxMemory();

  private Heap() {}

  /** Returns the bytes in a part of the heap: 4 gives a quarter. */
  public static long part(int divisor) {
    return MAX_BYTES / divisor;
  }
}
