/** Translation between JAIN-SIP's messages and core's types. Not API. */
@NullMarked
package dev.proxychain.jainsip.internal;

import org.jspecify.annotations.NullMarked;
