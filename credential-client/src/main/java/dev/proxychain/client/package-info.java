/**
 * Gets a proxy its credentials from credential servers. Start at {@link
 * dev.proxychain.client.CredentialClient}.
 */
@NullMarked
package dev.proxychain.client;

import org.jspecify.annotations.NullMarked;
