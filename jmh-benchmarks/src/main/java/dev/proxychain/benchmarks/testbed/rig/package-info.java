/** What the experiments share: processes, meters, comparisons and result files. */
@NullMarked
package dev.proxychain.benchmarks.testbed.rig;

import org.jspecify.annotations.NullMarked;
