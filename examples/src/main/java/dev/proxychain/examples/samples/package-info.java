/**
 * Short samples to copy. The manual quotes the lines between a {@code sample} comment and its
 * {@code end}, and a test keeps the two the same.
 */
@NullMarked
package dev.proxychain.examples.samples;

import org.jspecify.annotations.NullMarked;
