/** What S/MIME costs the two ends of a call. */
@NullMarked
package dev.proxychain.benchmarks.smime;

import org.jspecify.annotations.NullMarked;
