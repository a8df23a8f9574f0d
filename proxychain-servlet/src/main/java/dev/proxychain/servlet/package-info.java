/** Proxychain, Digest and Identity for JSR 289 SIP servlets. */
@NullMarked
package dev.proxychain.servlet;

import org.jspecify.annotations.NullMarked;
