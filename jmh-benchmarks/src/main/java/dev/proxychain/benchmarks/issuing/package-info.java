/** What issuing a credential costs. */
@NullMarked
package dev.proxychain.benchmarks.issuing;

import org.jspecify.annotations.NullMarked;
