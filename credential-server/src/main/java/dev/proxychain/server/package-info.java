/** The credential server: its runnable jar, and a way to run it inside a test or a demo. */
@NullMarked
package dev.proxychain.server;

import org.jspecify.annotations.NullMarked;
