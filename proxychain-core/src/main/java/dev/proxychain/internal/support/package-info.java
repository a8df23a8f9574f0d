/** What a proxy tells a credential server for the admin API: calls, refusals, traces and health. */
@NullMarked
package dev.proxychain.internal.support;

import org.jspecify.annotations.NullMarked;
