/** What a proxy holds, and the work that keeps it fresh before any request asks. */
@NullMarked
package dev.proxychain.client.internal.cache;

import org.jspecify.annotations.NullMarked;
