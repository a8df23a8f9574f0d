package dev.proxychain.server.internal.proxy;

import java.time.Instant;

/**
 * A proxy as the database has it.
 *
 * @param generation changes when a revoked proxy is added again, and with it the proxy's secret
 * @param expiry of its longest-lasting certificate
 */
public record ProxyRecord(
    String name, long generation, Restriction restriction, boolean revoked, Instant expiry) {}
