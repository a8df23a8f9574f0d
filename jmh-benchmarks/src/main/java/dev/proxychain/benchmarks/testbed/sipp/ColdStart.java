package dev.proxychain.benchmarks.testbed.sipp;

import dev.proxychain.benchmarks.testbed.rig.Figures;
import dev.proxychain.benchmarks.testbed.rig.Testbed;
import java.util.LinkedHashMap;
import java.util.Map;

/** Calls at the full rate from the moment that a new process is ready. Failures are a figure. */
final class ColdStart {
  private final Testbed testbed;
  private final Launcher launcher;
  private final Sipp sipp;
  private final SippOptions options;
  private final Figures figures;

  ColdStart(Testbed testbed, Launcher launcher, Sipp sipp, SippOptions options, Figures figures) {
    this.testbed = testbed;
    this.launcher = launcher;
    this.sipp = sipp;
    this.options = options;
    this.figures = figures;
  }

  void run(Mode mode) throws Exception {
    new Rounds(testbed, figures, "cold " + mode.label())
        .run(options.roundsOr(2), (product, round) -> measure(product, mode));
  }

  private Map<String, Number> measure(Product product, Mode mode) throws Exception {
    try (ProxyUnderTest proxy = launcher.proxy(product, mode, sipp.callee())) {
      Sipp.Series series = sipp.call(proxy, options.coldRate, options.coldCalls);
      // Read while SIPp loads, so that the calls do not wait for it.
      ProxyUnderTest.Cpu atReady = proxy.cpu();
      CallLog calls = series.finish();
      ProxyUnderTest.Cpu used = proxy.cpu().since(atReady);

      Map<String, Number> measured = new LinkedHashMap<>();
      measured.put("secondsToReady", proxy.startUp().toNanos() / 1e9);
      measured.put("cpuSecondsToReady", atReady.proxyNanos() / 1e9);
      measured.put("completed", calls.completed());
      measured.put("failed", options.coldCalls - calls.completed());
      measured.put(Rounds.CPU, used.microsEach(calls.completed()));
      measured.put(Rounds.SERVER_CPU, used.serverMicrosEach(calls.completed()));
      measured.put(Rounds.SET_UP, calls.medianSetUpMillis());
      measured.put("peakResidentMegabytes", proxy.peakResidentMegabytes());
      WrongPassword.requireCallRefused(testbed, product, proxy);
      return measured;
    }
  }
}
