/**
 * The credential server from Java: {@link dev.proxychain.server.Provisioning} changes a
 * deployment's accounts, and {@link dev.proxychain.server.EmbeddedServer} runs a server in this
 * process.
 */
@NullMarked
package dev.proxychain.server;

import org.jspecify.annotations.NullMarked;
