/** The commands of credential-server.jar. */
@NullMarked
package dev.proxychain.server.internal.command;

import org.jspecify.annotations.NullMarked;
