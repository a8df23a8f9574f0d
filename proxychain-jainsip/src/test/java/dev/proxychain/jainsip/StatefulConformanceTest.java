package dev.proxychain.jainsip;

import dev.proxychain.jainsip.header.StrictParserFactory;
import java.util.Map;

class StatefulConformanceTest extends GuardConformance {
  StatefulConformanceTest() {
    super(true, Map.of(StrictParserFactory.PROPERTY, StrictParserFactory.class.getName()));
  }
}
