package dev.proxychain.benchmarks.auth;

import dev.proxychain.Arrival;
import dev.proxychain.benchmarks.ParsedRequest;

/** A request as a SIP stack hands it to the authenticator. */
record Delivery(ParsedRequest request, Arrival arrival) {}
