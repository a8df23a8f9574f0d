package dev.proxychain.jainsip;

import dev.proxychain.testing.conformance.StackLimit;
import java.util.Map;
import java.util.Set;

/** An application's stack with no setting made for this library. */
class StockParserConformanceTest extends GuardConformance {
  StockParserConformanceTest() {
    super(true, Map.of());
  }

  @Override
  protected Set<StackLimit> limits() {
    return Set.of(StackLimit.HIDES_MALFORMED_TEXT, StackLimit.COLLAPSES_REPEATS);
  }
}
