/** A cost model that is calibrated from the testbed's results, and what it predicts. */
@NullMarked
package dev.proxychain.benchmarks.planner;

import org.jspecify.annotations.NullMarked;
