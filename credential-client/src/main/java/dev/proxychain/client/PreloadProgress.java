package dev.proxychain.client;

/**
 * How far {@link CredentialClient#preload} has come, for a log or a progress bar. Users may come
 * and go meanwhile, so the end is the completion of its future, and not that the two counts are
 * equal.
 *
 * @param loaded the home users received so far
 * @param total how many there were when it began
 */
public record PreloadProgress(long loaded, long total) {}
