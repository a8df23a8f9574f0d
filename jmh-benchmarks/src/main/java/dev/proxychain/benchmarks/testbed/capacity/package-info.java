/** Experiments on many accounts, a distant server and outages. */
@NullMarked
package dev.proxychain.benchmarks.testbed.capacity;

import org.jspecify.annotations.NullMarked;
