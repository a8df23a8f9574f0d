/** Fixed-size values, field encoding and the JDK hashes that the schemes share. */
@NullMarked
package dev.proxychain.internal.bytes;

import org.jspecify.annotations.NullMarked;
