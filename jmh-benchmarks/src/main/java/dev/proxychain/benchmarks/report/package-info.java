/** The testbed's results as charts. */
@NullMarked
package dev.proxychain.benchmarks.report;

import org.jspecify.annotations.NullMarked;
