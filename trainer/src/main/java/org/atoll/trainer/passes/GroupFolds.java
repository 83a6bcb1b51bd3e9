package org.atoll.trainer.passes;

import java.io.IOException;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.PriorityQueue;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.atoll.tasks.BadInputException;
import org.atoll.trainer.libsvm.Block;

/**
 * Divides the rows so that those of one group are in one fold.
 *
 * <p>The largest groups are placed one by one, which evens the folds out and leaves none empty. Any other group goes
 * where its hash says.
 *
 * @param share 0 for equal folds; otherwise there are two, and the first has this share of the rows
 * @param hashes of the largest groups, in ascending order
 * @param places the fold of each of those groups
 */
public record GroupFolds(int count, double share, long[] hashes, int[] places) implements Division {
    /** The most groups that are placed one by one. Every query of a fold lists them. */
    private static final int MAX_PLACED = 1 << 12;

    private record Group(long hash, long copies) {}

    /**
     * Counts the groups' rows, and places the groups.
     *
     * @param unitWeight what a block has for a weight of 1
     * @throws BadInputException if there are fewer groups than folds
     */
    public static GroupFolds of(Data data, int count, double share, long rows, double unitWeight)
            throws IOException, InterruptedException {
        Comparator<Group> bySize = Comparator.comparingLong(Group::copies).thenComparingLong(Group::hash);
        PriorityQueue<Group> largest = new PriorityQueue<>(bySize);
        long[] sizes = new long[count];
        int slices = CopiesQuery.slicesFor(rows);
        for (int slice = 0; slice < slices; slice++) {
            Aggregate.Counts counts = new CopiesQuery(true, unitWeight, slices, slice).ask(data);
            for (int i = 0; i < counts.hashes().length; i++) {
                largest.add(new Group(counts.hashes()[i], counts.copies()[i]));
                if (largest.size() > MAX_PLACED) {
                    Group small = largest.remove();
                    sizes[byHash(small.hash, count, share)] += small.copies;
                }
            }
        }
        if (largest.size() < count) {
            throw new BadInputException("The column of --fold-by has only " + largest.size()
                    + (largest.size() == 1 ? " value, and " : " values, and ")
                    + (share > 0 ? "--holdout needs 2" : count + " folds need one each") + ". Name another column"
                    + (largest.size() > 1 ? ", or give --folds " + largest.size() : "") + ".");
        }
        return place(largest.stream().sorted(bySize.reversed()).toList(), sizes, share);
    }

    /** Gives each group to the fold that is furthest below its share, so that every fold gets groups of every size. */
    private static GroupFolds place(List<Group> groups, long[] sizes, double share) {
        SortedMap<Long, Integer> places = new TreeMap<>();
        for (Group group : groups) {
            List<Integer> all = IntStream.range(0, sizes.length).boxed().toList();
            List<Integer> empty = all.stream().filter(fold -> sizes[fold] == 0).toList();
            int chosen = Collections.min(
                    empty.size() == groups.size() - places.size() ? empty : all,
                    Comparator.comparingDouble(fold -> ((double) sizes[fold] + (double) group.copies / 2)
                            / (share > 0 && fold == 0 ? share : 1 - share)));
            sizes[chosen] += group.copies;
            places.put(group.hash, chosen);
        }
        return new GroupFolds(
                sizes.length,
                share,
                places.keySet().stream().mapToLong(hash -> hash).toArray(),
                places.values().stream().mapToInt(fold -> fold).toArray());
    }

    private static int byHash(long hash, int count, double share) {
        double fraction = Folds.fraction(hash);
        return share == 0 ? (int) (fraction * count) : fraction < share ? 0 : 1;
    }

    @Override
    public Block weigh(Block block, int fold, boolean heldOut) {
        long[] groups = DigestQuery.groupHashes(block);
        double[] weights = new double[block.rows()];
        Arrays.setAll(weights, row -> {
            int listed = Arrays.binarySearch(hashes, groups[row]);
            int own = listed < 0 ? byHash(groups[row], count, share) : places[listed];
            return (own == fold) == heldOut ? block.weight(row) : 0;
        });
        return block.withWeights(weights);
    }

    @Override
    public double leastPart() {
        return 1;
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof GroupFolds folds
                && count == folds.count
                && Double.compare(share, folds.share) == 0
                && Arrays.equals(hashes, folds.hashes)
                && Arrays.equals(places, folds.places);
    }

    @Override
    public int hashCode() {
        return Objects.hash(count, share, Arrays.hashCode(hashes), Arrays.hashCode(places));
    }
}
