/** Experiments on the built jars, which run as processes of their own on loopback. */
@NullMarked
package dev.proxychain.benchmarks.testbed;

import org.jspecify.annotations.NullMarked;
