package org.atoll.trainer.passes;

import java.io.IOException;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.PriorityQueue;
import org.atoll.trainer.libsvm.Block;

/**
 * Divides the rows among the folds of a cross-validation, whatever their order and whoever holds them.
 *
 * <p>The copies of a row are dealt to the folds in turn, from one that the row's hash chooses. A worker cannot tell its
 * copies from those of others, so each copy gives a fold the part of its weight that the fold has of all the copies.
 *
 * @param hashes of the rows that are on several lines, in ascending order
 * @param copies how many each of those rows has
 */
public record Folds(int count, double unitWeight, long[] hashes, long[] copies) {
    /** The most distinct rows that are spread though they are on several lines. Every query of a fold lists them. */
    public static final int MAX_REPEATED = 1 << 18;

    /** The least part of a row's weight that is left to train on, if any is: one of three copies, with two folds. */
    public static final double LEAST_PART = 1.0 / 3;

    /** The rows are counted about so many at a time, which bounds the memory for that. */
    private static final int SLICE_ROWS = 1 << 17;

    private record Repeated(long hash, long copies) {}

    /**
     * Finds the repeated rows. If there are too many, it keeps those with the most copies.
     *
     * @param unitWeight what a block has for a weight of 1
     */
    public static Folds of(Data data, int count, long rows, double unitWeight)
            throws IOException, InterruptedException {
        PriorityQueue<Repeated> kept =
                new PriorityQueue<>(Comparator.comparingLong(Repeated::copies).thenComparingLong(Repeated::hash));
        int slices = Math.toIntExact(rows / SLICE_ROWS + 1);
        for (int slice = 0; slice < slices; slice++) {
            Aggregate.Counts counts = new CopiesQuery(unitWeight, slices, slice).ask(data);
            for (int i = 0; i < counts.hashes().length; i++) {
                if (counts.lines()[i] > 1) {
                    kept.add(new Repeated(counts.hashes()[i], counts.copies()[i]));
                }
                if (kept.size() > MAX_REPEATED) {
                    kept.remove();
                }
            }
        }
        List<Repeated> sorted =
                kept.stream().sorted(Comparator.comparingLong(Repeated::hash)).toList();
        return new Folds(
                count,
                unitWeight,
                sorted.stream().mapToLong(Repeated::hash).toArray(),
                sorted.stream().mapToLong(Repeated::copies).toArray());
    }

    /** Returns how many distinct rows are on several lines, up to {@link #MAX_REPEATED}. */
    public int repeated() {
        return hashes.length;
    }

    /** Returns a block in which each row has only the weight that is in a fold, or only the rest. */
    Block weigh(Block block, int fold, boolean heldOut) {
        long[] rowHashes = DigestQuery.rowHashes(block);
        double[] weights = new double[block.rows()];
        Arrays.setAll(weights, row -> {
            int place = Arrays.binarySearch(hashes, rowHashes[row]);
            long all = place < 0 ? CopiesQuery.copies(block.weight(row) / unitWeight) : copies[place];
            int turn = Math.floorMod(fold - (rowHashes[row] >>> Integer.SIZE), count);
            long inFold = all / count + (turn < all % count ? 1 : 0);
            return block.weight(row) * (double) (heldOut ? inFold : all - inFold) / (double) all;
        });
        return new Block(block.labels(), block.longestRow(), block.tiles(), weights);
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof Folds folds
                && count == folds.count
                && Double.compare(unitWeight, folds.unitWeight) == 0
                && Arrays.equals(hashes, folds.hashes)
                && Arrays.equals(copies, folds.copies);
    }

    @Override
    public int hashCode() {
        return Objects.hash(count, unitWeight, Arrays.hashCode(hashes), Arrays.hashCode(copies));
    }
}
