package org.atoll.trainer.passes;

import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.stream.Stream;
import org.atoll.trainer.libsvm.IndexSet;
import org.atoll.trainer.table.TableSummary;

/** The answer to a {@link Query} for some of the rows. Merging is exact, so it commutes and associates. */
public sealed interface Aggregate
        permits RowStatistics,
                Aggregate.Sums,
                Aggregate.Maxima,
                Aggregate.Keys,
                Aggregate.Counts,
                Aggregate.Usage,
                Aggregate.TableBytes {
    /** Returns the answer for the rows of both, which must answer the same query. Neither is changed. */
    Aggregate merge(Aggregate other);

    /** A set of integers, in ascending order. */
    record Keys(long[] values) implements Aggregate {
        @Override
        public Keys merge(Aggregate other) {
            return new Keys(IndexSet.union(values, ((Keys) other).values));
        }
    }

    /**
     * The hashes of distinct rows in ascending order, the lines that have each, and the copies that those stand for.
     */
    record Counts(long[] hashes, long[] lines, long[] copies) implements Aggregate {
        @Override
        public Counts merge(Aggregate other) {
            long[] all = IndexSet.union(hashes, ((Counts) other).hashes);
            Counts merged = new Counts(all, new long[all.length], new long[all.length]);
            for (Counts part : List.of(this, (Counts) other)) {
                for (int i = 0; i < part.hashes.length; i++) {
                    int place = Arrays.binarySearch(all, part.hashes[i]);
                    merged.lines[place] += part.lines[i];
                    merged.copies[place] += part.copies[i];
                }
            }
            return merged;
        }
    }

    /**
     * The features that the rows use.
     *
     * @param features as the words of a {@link BitSet}
     * @param uses how many each answer had, added up
     */
    record Usage(long[] features, long uses) implements Aggregate {
        @Override
        public Usage merge(Aggregate other) {
            BitSet union = BitSet.valueOf(features);
            union.or(BitSet.valueOf(((Usage) other).features));
            return new Usage(union.toLongArray(), uses + ((Usage) other).uses);
        }
    }

    /** The bytes of a {@link TableSummary}. */
    record TableBytes(byte[] summary) implements Aggregate {
        static TableBytes merged(Stream<byte[]> summaries) {
            TableSummary all = new TableSummary();
            summaries.map(TableSummary::fromBytes).forEach(all::merge);
            return new TableBytes(all.toBytes());
        }

        @Override
        public TableBytes merge(Aggregate other) {
            return merged(Stream.of(summary, ((TableBytes) other).summary));
        }
    }

    /** Integers that add. */
    record Sums(long[] values) implements Aggregate {
        @Override
        public Sums merge(Aggregate other) {
            long[] others = ((Sums) other).values;
            long[] merged = values.clone();
            for (int i = 0; i < merged.length; i++) {
                merged[i] += others[i];
            }
            return new Sums(merged);
        }
    }

    /** Integers of which the larger stays. */
    record Maxima(short[] values) implements Aggregate {
        @Override
        public Maxima merge(Aggregate other) {
            short[] others = ((Maxima) other).values;
            short[] merged = values.clone();
            for (int i = 0; i < merged.length; i++) {
                merged[i] = (short) Math.max(merged[i], others[i]);
            }
            return new Maxima(merged);
        }
    }
}
