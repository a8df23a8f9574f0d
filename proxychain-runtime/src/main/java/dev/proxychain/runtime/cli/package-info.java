/** What every runnable jar's command line has in common. */
@NullMarked
package dev.proxychain.runtime.cli;

import org.jspecify.annotations.NullMarked;
