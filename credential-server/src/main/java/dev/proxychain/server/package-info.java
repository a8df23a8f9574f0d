/** The credential server: its runnable jar, provisioning from Java, and a server for tests. */
@NullMarked
package dev.proxychain.server;

import org.jspecify.annotations.NullMarked;
