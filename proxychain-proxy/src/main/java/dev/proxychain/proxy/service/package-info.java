/** Signing and verification as a service to SBCs, over HTTP and by SIP redirect. */
@NullMarked
package dev.proxychain.proxy.service;

import org.jspecify.annotations.NullMarked;
