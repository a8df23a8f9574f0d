/** The {@code demo} command: real calls on loopback, drawn as they passed. */
@NullMarked
package dev.proxychain.examples.demo;

import org.jspecify.annotations.NullMarked;
