/** Text for logs and error messages. */
@NullMarked
package dev.proxychain.internal.log;

import org.jspecify.annotations.NullMarked;
