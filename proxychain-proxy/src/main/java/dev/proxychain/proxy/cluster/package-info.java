/**
 * Shares registrations among proxies through Redis. Each proxy appends its own to a signed log, and
 * follows the logs of the others. No request waits for any of it.
 */
@NullMarked
package dev.proxychain.proxy.cluster;

import org.jspecify.annotations.NullMarked;
