package dev.proxychain.proxy.jain;

import dev.proxychain.proxy.locate.Peers;
import dev.proxychain.proxy.routing.RelayFilter;
import dev.proxychain.proxy.routing.Rewriter;
import dev.proxychain.proxy.transport.SipThread;

/** What the stateful forwarding of every request shares. */
record Relay(
    TransactionStack stack,
    Wire wire,
    SipThread thread,
    Rewriter rewriter,
    RelayFilter filter,
    Peers peers,
    Timers timers) {}
