package dev.proxychain.client;

/**
 * How far a preload has come.
 *
 * @param loaded the home users received so far
 * @param total how many there were when it began
 */
public record PreloadProgress(long loaded, long total) {}
