package dev.proxychain.proxy.locate;

import dev.proxychain.proxy.transport.Flow;
import java.util.List;

/**
 * One place to send a request to.
 *
 * @param requestUri what the request line says there
 * @param routes the values of Route that go with it
 * @param owner whose phone this is, if we know
 */
public record Target(Flow flow, String requestUri, List<String> routes, Owner owner) {}
