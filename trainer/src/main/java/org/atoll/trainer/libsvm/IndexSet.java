package org.atoll.trainer.libsvm;

import java.util.Arrays;

/** Collects indices, in memory that follows how many of them differ. */
public final class IndexSet {
    private long[] indices = new long[1 << 10];
    private int size;

    public void add(long index) {
        if (size == indices.length) {
            compact();
            if (size > indices.length / 2) {
                indices = Arrays.copyOf(indices, 2 * indices.length);
            }
        }
        indices[size++] = index;
    }

    /** Returns each once, in ascending order. */
    public long[] toArray() {
        compact();
        return Arrays.copyOf(indices, size);
    }

    /** Returns the union of two such arrays. */
    public static long[] union(long[] a, long[] b) {
        long[] all = new long[a.length + b.length];
        int count = 0;
        for (int i = 0, j = 0; i < a.length || j < b.length; ) {
            long next = j == b.length || (i < a.length && a[i] <= b[j]) ? a[i++] : b[j++];
            if (count == 0 || all[count - 1] != next) {
                all[count++] = next;
            }
        }
        return Arrays.copyOf(all, count);
    }

    private void compact() {
        Arrays.sort(indices, 0, size);
        int kept = 0;
        for (int i = 0; i < size; i++) {
            if (kept == 0 || indices[kept - 1] != indices[i]) {
                indices[kept++] = indices[i];
            }
        }
        size = kept;
    }
}
