package org.atoll.core.internal.collective;

/**
 * What a peer's message says of itself before its payload, on any of the data paths.
 *
 * @param peer a rank in the view
 * @param count the number of its elements
 */
public record Incoming(int peer, Envelope envelope, int count) {}
