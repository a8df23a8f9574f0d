package dev.proxychain.benchmarks.tls;

/** The three handshakes of Shen et al., figure 1. */
public enum Handshake {
  FULL(1),
  MUTUAL(2),
  RESUMED(0);

  /** How many certificate chains the two ends validate. */
  final int certificates;

  Handshake(int certificates) {
    this.certificates = certificates;
  }
}
