/** Accounts and their encrypted secrets. */
@NullMarked
package dev.proxychain.server.internal.account;

import org.jspecify.annotations.NullMarked;
