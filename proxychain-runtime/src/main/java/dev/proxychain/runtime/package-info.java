/** What the proxy and the credential server share as programs. This module is not API. */
@NullMarked
package dev.proxychain.runtime;

import org.jspecify.annotations.NullMarked;
