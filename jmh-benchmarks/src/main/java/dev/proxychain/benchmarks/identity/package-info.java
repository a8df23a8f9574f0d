/** What signing and verifying caller identity cost. */
@NullMarked
package dev.proxychain.benchmarks.identity;

import org.jspecify.annotations.NullMarked;
