/** The field encodings that the connection protocol and the stored formats share. */
@NullMarked
package dev.proxychain.client.internal.binary;

import org.jspecify.annotations.NullMarked;
