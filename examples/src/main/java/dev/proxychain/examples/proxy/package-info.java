/** The runnable proxy: {@link dev.proxychain.proxy.SipProxy} and its command. */
@NullMarked
package dev.proxychain.examples.proxy;

import org.jspecify.annotations.NullMarked;
