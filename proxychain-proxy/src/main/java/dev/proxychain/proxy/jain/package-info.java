/**
 * The JAIN-SIP engine: JAIN-SIP's parser, messages and transaction state machines, between the
 * proxy's own transports and core's relay policy. All of it runs on the SIP thread.
 */
@NullMarked
package dev.proxychain.proxy.jain;

import org.jspecify.annotations.NullMarked;
