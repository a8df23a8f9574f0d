/** The parts of SIP syntax that authentication reads. */
@NullMarked
package dev.proxychain.internal.sip;

import org.jspecify.annotations.NullMarked;
