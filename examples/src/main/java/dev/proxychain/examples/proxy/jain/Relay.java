package dev.proxychain.examples.proxy.jain;

import dev.proxychain.internal.relay.Peers;
import dev.proxychain.internal.relay.RelayFilter;
import dev.proxychain.internal.relay.Rewriter;
import dev.proxychain.netty.internal.transport.SipThread;

/** What the stateful forwarding of every request shares. */
record Relay(
    TransactionStack stack,
    Wire wire,
    SipThread thread,
    Rewriter rewriter,
    RelayFilter filter,
    Peers peers,
    Timers timers) {}
