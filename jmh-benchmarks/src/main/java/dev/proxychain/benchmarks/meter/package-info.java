/** Figures that a benchmark measures itself, reported among JMH's own. */
@NullMarked
package dev.proxychain.benchmarks.meter;

import org.jspecify.annotations.NullMarked;
