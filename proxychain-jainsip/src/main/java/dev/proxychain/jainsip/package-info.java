/**
 * Authentication for JAIN-SIP servers and user agents. Packages under {@code internal} are not API.
 */
@NullMarked
package dev.proxychain.jainsip;

import org.jspecify.annotations.NullMarked;
