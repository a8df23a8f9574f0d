/** The protocol between a proxy and a credential server, as docs/wire-format.md specifies it. */
@NullMarked
package dev.proxychain.client.internal.wire;

import org.jspecify.annotations.NullMarked;
