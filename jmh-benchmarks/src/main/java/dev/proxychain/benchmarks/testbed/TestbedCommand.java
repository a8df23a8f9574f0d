package dev.proxychain.benchmarks.testbed;

import dev.proxychain.benchmarks.testbed.capacity.BackupExperiment;
import dev.proxychain.benchmarks.testbed.capacity.DelayExperiment;
import dev.proxychain.benchmarks.testbed.capacity.OutageExperiment;
import dev.proxychain.benchmarks.testbed.capacity.PreloadExperiment;
import picocli.CommandLine.Command;

/** {@code benchmarks.jar testbed}. */
@Command(
    name = "testbed",
    description = "Run an experiment on the built jars, and write its figures as JSON.",
    subcommands = {
      PreloadExperiment.class,
      BackupExperiment.class,
      DelayExperiment.class,
      OutageExperiment.class
    })
public final class TestbedCommand {}
