package dev.proxychain.proxy.forward;

import dev.proxychain.proxy.transport.Flow;
import java.util.Set;
import java.util.function.Consumer;

/**
 * What counts as the failure of a next hop, besides silence and a connection that fails.
 *
 * @param statuses the responses after which the next target is tried
 * @param onSilence hears of each target that gave no response at all
 */
public record Failover(Set<Integer> statuses, Consumer<Flow> onSilence) {}
