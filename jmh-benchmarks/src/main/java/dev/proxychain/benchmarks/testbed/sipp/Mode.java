package dev.proxychain.benchmarks.testbed.sipp;

import java.util.Locale;

/** Whether a proxy keeps transactions. */
enum Mode {
  STATEFUL,
  STATELESS;

  String label() {
    return name().toLowerCase(Locale.ROOT);
  }
}
