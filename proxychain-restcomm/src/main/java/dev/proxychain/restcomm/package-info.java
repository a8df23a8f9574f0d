/** What the RestComm container needs besides the servlet adapter. */
@NullMarked
package dev.proxychain.restcomm;

import org.jspecify.annotations.NullMarked;
