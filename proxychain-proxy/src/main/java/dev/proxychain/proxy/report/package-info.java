/** What the proxy tells its operator: events, refusals and traces. */
@NullMarked
package dev.proxychain.proxy.report;

import org.jspecify.annotations.NullMarked;
