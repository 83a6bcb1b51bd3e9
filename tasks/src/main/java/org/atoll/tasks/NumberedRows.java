package org.atoll.tasks;

import java.util.Arrays;
import java.util.List;
import java.util.Map;

/**
 * A task's share of the rows, each with its position among all the job's rows. {@link Shards#loadRows} returns it. It
 * holds for one step, since the share may change.
 *
 * @param <T> a row
 */
public final class NumberedRows<T> {
    /**
     * Does something with a row.
     *
     * @param <T> a row
     */
    @FunctionalInterface
    public interface Visitor<T> {
        /** Gets the row and its number, which counts from 0. */
        void visit(long number, T row);
    }

    private final long count;

    /** The shards that have any rows. */
    private final List<? extends List<T>> shards;

    /** The number of the first row in each of those, ascending. */
    private final long[] firstRows;

    /** The array has the first row of each of the job's shards, and then the number of rows. */
    NumberedRows(Map<Integer, List<T>> share, long[] starts) {
        count = starts[starts.length - 1];
        List<Integer> filled = share.keySet().stream()
                .filter(shard -> starts[shard] < starts[shard + 1])
                .sorted()
                .toList();
        shards = filled.stream().map(share::get).toList();
        firstRows = filled.stream().mapToLong(shard -> starts[shard]).toArray();
    }

    /** Returns the number of rows on all tasks together. */
    public long count() {
        return count;
    }

    /** Visits all rows that this task holds, by ascending number. */
    public void forEach(Visitor<? super T> visitor) {
        for (int shard = 0; shard < firstRows.length; shard++) {
            long number = firstRows[shard];
            for (T row : shards.get(shard)) {
                visitor.visit(number++, row);
            }
        }
    }

    /**
     * Visits those of the given rows that this task holds, in the given order. If all tasks pass the same numbers,
     * exactly one task visits each. The time that this takes does not depend on the number of rows held.
     *
     * @throws IllegalArgumentException if no task has a row with one of the numbers
     */
    public void forEach(long[] numbers, Visitor<? super T> visitor) {
        for (long number : numbers) {
            if (number < 0 || number >= count) {
                throw new IllegalArgumentException(
                        "There is no row " + number + ": the job has " + count + " rows, which are numbered from 0.");
            }
            int found = Arrays.binarySearch(firstRows, number);
            int shard = found >= 0 ? found : -found - 2;
            if (shard >= 0 && number - firstRows[shard] < shards.get(shard).size()) {
                visitor.visit(number, shards.get(shard).get((int) (number - firstRows[shard])));
            }
        }
    }
}
