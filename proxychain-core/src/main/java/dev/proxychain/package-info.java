/**
 * SIP authentication with no SIP stack: {@link dev.proxychain.Authenticator} for servers, {@link
 * dev.proxychain.ClientAuthenticator} for user agents. Packages under {@code internal} are not API.
 */
@NullMarked
package dev.proxychain;

import org.jspecify.annotations.NullMarked;
