/** The SIP proxy: its settings, and how its parts are put together. This module is not API. */
@NullMarked
package dev.proxychain.proxy;

import org.jspecify.annotations.NullMarked;
