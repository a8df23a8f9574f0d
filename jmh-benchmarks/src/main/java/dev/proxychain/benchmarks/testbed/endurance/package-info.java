/** Experiments that must break nothing: faults, floods and a long run. */
@NullMarked
package dev.proxychain.benchmarks.testbed.endurance;

import org.jspecify.annotations.NullMarked;
