package dev.proxychain.server.internal.admin;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A part of a list.
 *
 * @param next the cursor of the next page, or null if this is the last
 */
public record Page<T>(List<T> items, @Nullable String next) {}
