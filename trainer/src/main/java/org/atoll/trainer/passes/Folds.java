package org.atoll.trainer.passes;

import java.io.IOException;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.PriorityQueue;
import org.atoll.tasks.BadInputException;
import org.atoll.trainer.libsvm.Block;
import org.atoll.trainer.model.Numbers;

/**
 * Divides the rows among the folds of a cross-validation, whatever their order and whoever holds them.
 *
 * <p>The copies of a row are dealt to the folds in turn, from one that the row's hash chooses. A worker cannot tell its
 * copies from those of others, so each copy gives a fold the part of its weight that the fold has of all the copies.
 *
 * <p>A held-out share takes that share of each row's copies, rounded up or down by the row's hash.
 *
 * @param share 0 for equal folds; otherwise only the first is held out, and has this share of the rows
 * @param cut the {@link #rank} below which a row's share is rounded up
 * @param hashes of the rows that are on several lines, in ascending order
 * @param copies how many each of those rows has
 */
public record Folds(int count, double share, int cut, double unitWeight, long[] hashes, long[] copies)
        implements Division {
    /** The most distinct rows that are spread though they are on several lines. Every query of a fold lists them. */
    public static final int MAX_REPEATED = 1 << 18;

    /** Rows of one rank are rounded alike, so this sets how exactly a share is met. */
    private static final int RANKS = 1 << 18;

    private record Repeated(long hash, long copies) {}

    /**
     * Finds the repeated rows. If there are too many, it keeps those with the most copies.
     *
     * @param unitWeight what a block has for a weight of 1
     * @throws BadInputException if the share is none of the rows, or all of them
     */
    public static Folds of(Data data, int count, double share, long rows, double unitWeight)
            throws IOException, InterruptedException {
        PriorityQueue<Repeated> kept =
                new PriorityQueue<>(Comparator.comparingLong(Repeated::copies).thenComparingLong(Repeated::hash));
        long[] ofRank = new long[share > 0 ? RANKS + 1 : 0];
        long all = 0;
        long roundedDown = 0;
        int slices = CopiesQuery.slicesFor(rows);
        for (int slice = 0; slice < slices; slice++) {
            Aggregate.Counts counts = new CopiesQuery(false, unitWeight, slices, slice).ask(data);
            for (int i = 0; i < counts.hashes().length; i++) {
                if (share > 0) {
                    all += counts.copies()[i];
                    roundedDown += (long) (share * (double) counts.copies()[i]);
                    ofRank[rank(counts.hashes()[i], share * (double) counts.copies()[i])]++;
                }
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
                share,
                share > 0 ? cut(ofRank, heldOut(share, all) - roundedDown) : 0,
                unitWeight,
                sorted.stream().mapToLong(Repeated::hash).toArray(),
                sorted.stream().mapToLong(Repeated::copies).toArray());
    }

    private static long heldOut(double share, long rows) {
        long heldOut = Math.round(share * (double) rows);
        if (heldOut == 0 || heldOut == rows) {
            throw new BadInputException("--holdout " + Numbers.text(share) + " is " + (heldOut == 0 ? "none" : "all")
                    + " of the " + rows + " rows. Give a " + (heldOut == 0 ? "larger" : "smaller") + " share.");
        }
        return heldOut;
    }

    /** Returns the least rank that has so many rows below it. */
    private static int cut(long[] ofRank, long wanted) {
        int cut = 0;
        for (long below = 0; below < wanted && cut < RANKS; cut++) {
            below += ofRank[cut];
        }
        return cut;
    }

    /** Orders the rows by chance. The nearer a row's share is to the next whole copy, the sooner it comes. */
    private static int rank(long hash, double copies) {
        double remainder = copies - Math.floor(copies);
        return remainder == 0 ? RANKS : (int) (RANKS * fraction(hash) / (fraction(hash) + remainder));
    }

    /** Returns a hash as a number from 0 to below 1. */
    static double fraction(long hash) {
        return (double) (hash >>> Integer.SIZE) * 0x1p-32;
    }

    /** Returns how many distinct rows are on several lines, up to {@link #MAX_REPEATED}. */
    public int repeated() {
        return hashes.length;
    }

    /** With two folds, it is one of three copies. */
    @Override
    public double leastPart() {
        return share > 0 ? (1 - share) / 2 : 1.0 / 3;
    }

    @Override
    public Block weigh(Block block, int fold, boolean heldOut) {
        long[] rowHashes = DigestQuery.rowHashes(block);
        double[] weights = new double[block.rows()];
        Arrays.setAll(weights, row -> {
            int place = Arrays.binarySearch(hashes, rowHashes[row]);
            long all = place < 0 ? CopiesQuery.copies(block.weight(row) / unitWeight) : copies[place];
            long inFold = inFold(rowHashes[row], all, fold);
            return block.weight(row) * (double) (heldOut ? inFold : all - inFold) / (double) all;
        });
        return block.withWeights(weights);
    }

    private long inFold(long hash, long all, int fold) {
        if (share > 0) {
            double exact = share * (double) all;
            return (long) exact + (rank(hash, exact) < cut ? 1 : 0);
        }
        int turn = Math.floorMod(fold - (hash >>> Integer.SIZE), count);
        return all / count + (turn < all % count ? 1 : 0);
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof Folds folds
                && count == folds.count
                && Double.compare(share, folds.share) == 0
                && cut == folds.cut
                && Double.compare(unitWeight, folds.unitWeight) == 0
                && Arrays.equals(hashes, folds.hashes)
                && Arrays.equals(copies, folds.copies);
    }

    @Override
    public int hashCode() {
        return Objects.hash(count, share, cut, unitWeight, Arrays.hashCode(hashes), Arrays.hashCode(copies));
    }
}
