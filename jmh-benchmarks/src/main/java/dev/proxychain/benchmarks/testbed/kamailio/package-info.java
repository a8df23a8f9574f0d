/** The proxy against Kamailio, in one run and with the same calls. */
@NullMarked
package dev.proxychain.benchmarks.testbed.kamailio;

import org.jspecify.annotations.NullMarked;
