package dev.proxychain.netty.internal.engine;

import dev.proxychain.internal.relay.RelayFilter;
import dev.proxychain.internal.relay.RelayPolicy;
import dev.proxychain.internal.relay.Site;
import dev.proxychain.internal.sip.ResponseTags;
import dev.proxychain.netty.internal.peers.Probes;
import dev.proxychain.netty.internal.transport.Limits;
import dev.proxychain.netty.internal.transport.Transports;
import io.micrometer.core.instrument.MeterRegistry;

/** What an engine works with, on all of its threads. None of it knows a SIP stack. */
public record EngineParts(
    Site site,
    RelayPolicy policy,
    RelayFilter filter,
    Registrations registrations,
    Probes probes,
    Transports transports,
    ResponseTags tags,
    Limits limits,
    MeterRegistry metrics) {}
