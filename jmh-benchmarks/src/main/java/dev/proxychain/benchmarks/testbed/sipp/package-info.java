/** The default proxy beside Kamailio: calls from SIPp, cold starts and registration storms. */
@NullMarked
package dev.proxychain.benchmarks.testbed.sipp;

import org.jspecify.annotations.NullMarked;
