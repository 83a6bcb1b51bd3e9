package org.atoll.core.internal.transport;

import org.atoll.core.internal.view.Member;

/**
 * One attempt to connect.
 *
 * @param generation of two connections between the same tasks, the one with the higher generation stays
 * @param neighbours how many members of the group share the dialler's host, and so its shared memory
 * @param followsClose whether the last pipe has just been closed or reset, which usually means that the peer has died
 */
public record Dial(Member peer, long generation, int neighbours, boolean followsClose) {}
