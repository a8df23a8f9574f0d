/** Finds the operator's peers and watches their health, away from the path of any request. */
@NullMarked
package dev.proxychain.proxy.locate;

import org.jspecify.annotations.NullMarked;
