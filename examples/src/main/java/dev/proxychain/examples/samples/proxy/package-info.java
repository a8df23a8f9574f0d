/**
 * A SIP proxy and registrar on JAIN-SIP and {@code ServerGuard}, to copy. It uses only Proxychain's
 * public API. Start reading at {@link dev.proxychain.examples.samples.proxy.JainSipProxy}.
 */
@NullMarked
package dev.proxychain.examples.samples.proxy;

import org.jspecify.annotations.NullMarked;
