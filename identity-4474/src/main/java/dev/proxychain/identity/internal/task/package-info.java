/** Work that runs off the SIP threads, and how it fails. */
@NullMarked
package dev.proxychain.identity.internal.task;

import org.jspecify.annotations.NullMarked;
