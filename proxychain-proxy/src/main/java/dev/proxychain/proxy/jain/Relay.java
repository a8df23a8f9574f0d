package dev.proxychain.proxy.jain;

import dev.proxychain.proxy.locate.Peers;
import dev.proxychain.proxy.routing.RequestFilter;
import dev.proxychain.proxy.routing.Rewriter;
import dev.proxychain.proxy.transport.Worker;

/** What the stateful forwarding of every request shares. */
record Relay(
    TransactionStack stack,
    Wire wire,
    Worker thread,
    Rewriter rewriter,
    RequestFilter filter,
    Peers peers,
    Timers timers) {}
