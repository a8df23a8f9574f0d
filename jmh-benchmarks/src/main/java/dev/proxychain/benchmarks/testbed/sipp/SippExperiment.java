package dev.proxychain.benchmarks.testbed.sipp;

import dev.proxychain.benchmarks.testbed.kamailio.Kamailio;
import dev.proxychain.benchmarks.testbed.rig.Experiment;
import dev.proxychain.benchmarks.testbed.rig.Figures;
import dev.proxychain.benchmarks.testbed.rig.Testbed;
import java.util.EnumSet;
import java.util.Set;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The proxy as a user starts it, with no JVM flags and no tuning, beside Kamailio. */
@Command(
    name = "sipp",
    description =
        "Compare the default proxy with Kamailio: calls from SIPp, a cold start, and a"
            + " registration storm.")
public final class SippExperiment extends Experiment {
  enum Part {
    STATEFUL,
    STATELESS,
    EVENTS,
    COLD,
    REGISTER
  }

  @Mixin private final SippOptions options = new SippOptions();

  @Option(
      names = "--only",
      paramLabel = "PART",
      split = ",",
      description = "Some of ${COMPLETION-CANDIDATES}. Default: all.")
  private Set<Part> parts = EnumSet.allOf(Part.class);

  @Override
  protected void run(Testbed testbed, Figures figures) throws Exception {
    options.check(this, figures);
    if (options.quick) {
      testbed.skipProxyWarmUp();
    }
    Kamailio.requireInstalled();
    if (!parts.equals(Set.of(Part.REGISTER))) {
      measureCalls(testbed, figures);
    }
    if (parts.contains(Part.REGISTER)) {
      try (var launcher = new Launcher(testbed, options.phones, options)) {
        new RegistrationStorm(testbed, launcher, options, figures).run();
      }
    }
  }

  private void measureCalls(Testbed testbed, Figures figures) throws Exception {
    try (var sipp = new Sipp(testbed, options.users);
        var launcher = new Launcher(testbed, options.users, options)) {
      var steady = new SteadyCalls(testbed, launcher, sipp, options, figures);
      if (parts.contains(Part.STATEFUL)) {
        steady.run(Mode.STATEFUL, options.statefulRate);
      }
      if (parts.contains(Part.STATELESS)) {
        steady.run(Mode.STATELESS, options.statelessRate);
      }
      if (parts.contains(Part.EVENTS)) {
        EventsAndLimits.run(testbed, launcher, sipp, options, figures);
      }
      if (parts.contains(Part.COLD)) {
        for (Mode mode : Mode.values()) {
          new ColdStart(testbed, launcher, sipp, options, figures).run(mode);
        }
      }
    }
  }
}
