package dev.proxychain.proxy.forward;

import dev.proxychain.internal.sip.ResponseTags;
import dev.proxychain.proxy.locate.Probes;
import dev.proxychain.proxy.routing.ProxyConfig;
import dev.proxychain.proxy.routing.RequestFilter;
import dev.proxychain.proxy.routing.Router;
import dev.proxychain.proxy.transport.Limits;
import dev.proxychain.proxy.transport.Transports;
import io.micrometer.core.instrument.MeterRegistry;

/** What an engine works with, on all of its threads. None of it knows a SIP stack. */
public record EngineParts(
    ProxyConfig site,
    Router policy,
    RequestFilter filter,
    Registrations registrations,
    Probes probes,
    Transports transports,
    ResponseTags tags,
    Limits limits,
    MeterRegistry metrics) {}
