package org.atoll.core.internal.group;

import org.atoll.operators.Slice;

/** Checks on the slices of a call, made before any byte moves. */
final class Blocks {
    private Blocks() {}

    /** Checks that {@code mine} has the length of its block, and is either that block or apart from all of them. */
    static <A> void checkOwn(Slice<A> mine, Slice<A> all, int rank, int size) {
        Slice<A> block = all.block(rank, size);
        if (mine.length() != block.length()) {
            throw new IllegalArgumentException("Rank " + rank + " has a block of " + block.length() + " among the "
                    + all.length() + " elements, but its own slice has " + mine.length()
                    + "; give uneven counts with Slice.split");
        }
        if (overlap(mine, all) && mine.offset() != block.offset()) {
            throw new IllegalArgumentException("A member's own slice may overlap the others only as its own block");
        }
    }

    /** Checks that two slices are apart, or else the same range cut into the same blocks. */
    static <A> void checkApartOrSame(Slice<A> outgoing, Slice<A> incoming, int blocks) {
        for (int block = 0; block < blocks && overlap(outgoing, incoming); block++) {
            Slice<A> out = outgoing.block(block, blocks);
            Slice<A> in = incoming.block(block, blocks);
            if (out.offset() != in.offset() || out.length() != in.length()) {
                throw new IllegalArgumentException("The outgoing and the incoming slice overlap, but are not the same");
            }
        }
    }

    /** Returns a hash of the blocks' lengths, which is 0 for the even split. */
    static int hash(Slice<?> all, int size) {
        Slice<?> even = all.range(0, all.length());
        int hash = 0;
        for (int rank = 0; rank < size; rank++) {
            hash = hash * 0x9e3779b1
                    + all.block(rank, size).length()
                    - even.block(rank, size).length();
        }
        return hash;
    }

    static boolean overlap(Slice<?> a, Slice<?> b) {
        return a.array() == b.array()
                && Math.max(a.offset(), b.offset()) < Math.min(a.offset() + a.length(), b.offset() + b.length());
    }
}
