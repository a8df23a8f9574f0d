/** What reading headers and messages costs. */
@NullMarked
package dev.proxychain.benchmarks.parsing;

import org.jspecify.annotations.NullMarked;
