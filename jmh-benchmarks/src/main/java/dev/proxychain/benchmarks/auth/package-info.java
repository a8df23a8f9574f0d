/** What answering, challenging and verifying cost under each scheme. */
@NullMarked
package dev.proxychain.benchmarks.auth;

import org.jspecify.annotations.NullMarked;
