/** What an Identity header asserts, and the checks that need no key. */
@NullMarked
package dev.proxychain.identity.internal.assertion;

import org.jspecify.annotations.NullMarked;
