package dev.proxychain.server.internal.admin;

import java.util.List;

/**
 * The outcome of a change.
 *
 * @param value what is stored now
 * @param changed false if it was so already, and then nothing is announced or audited
 * @param warnings sentences on what is allowed, and probably a mistake
 */
public record Saved<T>(T value, boolean created, boolean changed, List<String> warnings) {}
