package dev.proxychain.jainsip;

import dev.proxychain.jainsip.header.StrictParserFactory;
import dev.proxychain.jainsip.testing.TestStack;
import java.util.HashMap;
import java.util.Map;

class StatelessConformanceTest extends GuardConformance {
  StatelessConformanceTest() {
    super(false, tunedAndStrict());
  }

  private static Map<String, String> tunedAndStrict() {
    Map<String, String> settings = new HashMap<>(TestStack.TUNED);
    settings.put(StrictParserFactory.PROPERTY, StrictParserFactory.class.getName());
    return settings;
  }
}
