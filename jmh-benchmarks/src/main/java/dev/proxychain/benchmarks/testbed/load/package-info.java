/** The load generator: callers and a callee on one thread, with no SIP stack. */
@NullMarked
package dev.proxychain.benchmarks.testbed.load;

import org.jspecify.annotations.NullMarked;
