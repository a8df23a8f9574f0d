/** Not API: it may change in any release. */
@NullMarked
package dev.proxychain.servlet.internal;

import org.jspecify.annotations.NullMarked;
