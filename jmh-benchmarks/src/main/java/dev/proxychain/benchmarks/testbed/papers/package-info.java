/** The experiments of four papers, run again on this proxy. */
@NullMarked
package dev.proxychain.benchmarks.testbed.papers;

import org.jspecify.annotations.NullMarked;
