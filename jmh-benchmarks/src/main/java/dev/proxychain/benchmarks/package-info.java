/** The entry point of {@code benchmarks.jar}, and what its suites share. */
@NullMarked
package dev.proxychain.benchmarks;

import org.jspecify.annotations.NullMarked;
