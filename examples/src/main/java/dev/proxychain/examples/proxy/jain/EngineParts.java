package dev.proxychain.examples.proxy.jain;

import dev.proxychain.examples.proxy.peers.Probes;
import dev.proxychain.examples.proxy.registrar.Registrar;
import dev.proxychain.examples.proxy.transport.Limits;
import dev.proxychain.examples.proxy.transport.SipThread;
import dev.proxychain.examples.proxy.transport.Transports;
import dev.proxychain.internal.relay.RelayFilter;
import dev.proxychain.internal.relay.RelayPolicy;
import dev.proxychain.internal.relay.Site;
import io.micrometer.core.instrument.MeterRegistry;

/**
 * What an engine works with. None of it knows a SIP stack.
 *
 * @param stateful whether to forward with transactions
 */
public record EngineParts(
    Site site,
    RelayPolicy policy,
    RelayFilter filter,
    Registrar registrar,
    Probes probes,
    Transports transports,
    SipThread thread,
    boolean stateful,
    Timers timers,
    Limits limits,
    MeterRegistry metrics) {}
