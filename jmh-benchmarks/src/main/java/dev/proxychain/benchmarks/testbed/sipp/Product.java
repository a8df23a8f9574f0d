package dev.proxychain.benchmarks.testbed.sipp;

import dev.proxychain.benchmarks.testbed.kamailio.Kamailio;

/** The proxies that are compared. */
enum Product {
  PROXYCHAIN("Proxychain", 0),
  /** Kamailio at its cheapest. */
  KAMAILIO_1("Kamailio, 1 worker", 1),
  /** Kamailio as it is packaged. */
  KAMAILIO_8("Kamailio, 8 workers", 8);

  private final String label;
  private final int kamailioWorkers;

  Product(String label, int kamailioWorkers) {
    this.label = label;
    this.kamailioWorkers = kamailioWorkers;
  }

  String label() {
    return label;
  }

  Kamailio kamailio() {
    return Kamailio.inMemory().withWorkers(kamailioWorkers);
  }
}
