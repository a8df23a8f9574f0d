package dev.proxychain.benchmarks.testbed;

import dev.proxychain.benchmarks.testbed.capacity.BackupExperiment;
import dev.proxychain.benchmarks.testbed.capacity.DelayExperiment;
import dev.proxychain.benchmarks.testbed.capacity.OutageExperiment;
import dev.proxychain.benchmarks.testbed.capacity.PreloadExperiment;
import dev.proxychain.benchmarks.testbed.capacity.ProvisionExperiment;
import dev.proxychain.benchmarks.testbed.capacity.RealmsExperiment;
import dev.proxychain.benchmarks.testbed.endurance.FaultsExperiment;
import dev.proxychain.benchmarks.testbed.endurance.FloodExperiment;
import dev.proxychain.benchmarks.testbed.endurance.KillsExperiment;
import dev.proxychain.benchmarks.testbed.endurance.RestartsExperiment;
import dev.proxychain.benchmarks.testbed.endurance.SoakExperiment;
import dev.proxychain.benchmarks.testbed.kamailio.CostExperiment;
import dev.proxychain.benchmarks.testbed.kamailio.DistanceExperiment;
import dev.proxychain.benchmarks.testbed.kamailio.IdentityServiceExperiment;
import dev.proxychain.benchmarks.testbed.kamailio.OverloadExperiment;
import dev.proxychain.benchmarks.testbed.papers.ByeExperiment;
import dev.proxychain.benchmarks.testbed.papers.DacostaExperiment;
import dev.proxychain.benchmarks.testbed.papers.PreloadShareExperiment;
import dev.proxychain.benchmarks.testbed.papers.ProxiesExperiment;
import dev.proxychain.benchmarks.testbed.papers.RebahiExperiment;
import dev.proxychain.benchmarks.testbed.papers.SalsanoExperiment;
import dev.proxychain.benchmarks.testbed.papers.ShenExperiment;
import dev.proxychain.benchmarks.testbed.sipp.SippExperiment;
import picocli.CommandLine.Command;

/** {@code benchmarks.jar testbed}. */
@Command(
    name = "testbed",
    description = "Run an experiment on the built jars, and write its figures as JSON.",
    subcommands = {
      PreloadExperiment.class,
      RealmsExperiment.class,
      BackupExperiment.class,
      DelayExperiment.class,
      OutageExperiment.class,
      ProvisionExperiment.class,
      SippExperiment.class,
      CostExperiment.class,
      DistanceExperiment.class,
      OverloadExperiment.class,
      IdentityServiceExperiment.class,
      DacostaExperiment.class,
      ProxiesExperiment.class,
      PreloadShareExperiment.class,
      ByeExperiment.class,
      SalsanoExperiment.class,
      ShenExperiment.class,
      RebahiExperiment.class,
      FaultsExperiment.class,
      FloodExperiment.class,
      KillsExperiment.class,
      RestartsExperiment.class,
      SoakExperiment.class
    })
public final class TestbedCommand {}
