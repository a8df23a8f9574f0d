/** The ordered record of admin changes, which servers follow and operators audit. */
@NullMarked
package dev.proxychain.server.internal.change;

import org.jspecify.annotations.NullMarked;
