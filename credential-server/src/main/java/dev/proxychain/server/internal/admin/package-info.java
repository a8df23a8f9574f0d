/** The admin service, which lies under the commands, the HTTP API and the Java API. */
@NullMarked
package dev.proxychain.server.internal.admin;

import org.jspecify.annotations.NullMarked;
