package org.restcomm.commons.statistics.reporter;

import com.codahale.metrics.MetricRegistry;
import java.util.concurrent.TimeUnit;

/** Stands in for the container's reporter, which no setting stops from calling its vendor. */
public final class RestcommStatsReporter {
  public static RestcommStatsReporter getRestcommStatsReporter() {
    return new RestcommStatsReporter();
  }

  public static MetricRegistry getMetricRegistry() {
    return new MetricRegistry();
  }

  public void start(long period, TimeUnit unit) {}

  public void stop() {}
}
