package org.atoll.trainer.passes;

import java.util.BitSet;
import java.util.Collection;
import java.util.List;
import org.atoll.trainer.libsvm.Rows;
import org.atoll.trainer.libsvm.Tile;

/**
 * The features that some rows use. No other feature's weight affects those rows, and their sums for any other are zero,
 * so a vector can travel without them.
 *
 * <p>A vector has the same number of elements for each feature, side by side, and then a tail, such as the intercept. A
 * <i>packed</i> vector has those of the features in this set, and the whole tail.
 *
 * @param width how many features there are in all
 * @param features in ascending order
 */
public record FeatureSet(int width, int[] features) {
    public static FeatureSet of(int width, BitSet features) {
        return new FeatureSet(width, features.stream().toArray());
    }

    /** Returns the features that have a value in some rows. Held-out rows may have others, which count as zero. */
    public static BitSet usedBy(Collection<Rows> share, int indexBase, int width) {
        // Setting a bit would have to wait for the last one in its word.
        boolean[] used = new boolean[width];
        WorkerThreads.blocks(List.copyOf(share)).forEach(block -> {
            for (Tile tile : block.tiles()) {
                mark(tile, indexBase, width, used);
            }
        });
        BitSet bits = new BitSet(width);
        for (int feature = 0; feature < width; feature++) {
            if (used[feature]) {
                bits.set(feature);
            }
        }
        return bits;
    }

    private static void mark(Tile tile, int indexBase, int width, boolean[] used) {
        int entries = tile.isOneColumn() ? 1 : tile.size();
        for (int i = 0; i < entries; i++) {
            int feature = tile.index(i) - indexBase;
            if (feature >= 0 && feature < width) {
                used[feature] = true;
            }
        }
    }

    /** Packs one of {@link Query#models}. */
    public double[] packModel(double[] model) {
        int stride = model.length / (width + 1);
        double[] packed = new double[stride * (features.length + 1)];
        for (int i = 0; i < features.length; i++) {
            for (int k = 0; k < stride; k++) {
                packed[stride * i + k] = model[stride * features[i] + k];
            }
        }
        System.arraycopy(model, stride * width, packed, stride * features.length, stride);
        return packed;
    }

    /** Returns a whole model, in which the other features' weights are zero. */
    public double[] unpackModel(double[] packed) {
        int stride = packed.length / (features.length + 1);
        double[] model = new double[stride * (width + 1)];
        for (int i = 0; i < features.length; i++) {
            for (int k = 0; k < stride; k++) {
                model[stride * features[i] + k] = packed[stride * i + k];
            }
        }
        System.arraycopy(packed, stride * features.length, model, stride * width, stride);
        return model;
    }

    /** Packs an answer's sums, given {@link Query#sumsPerFeature}. */
    public long[] packSums(long[] sums, int stride) {
        int tail = sums.length - stride * width;
        long[] packed = new long[stride * features.length + tail];
        for (int i = 0; i < features.length; i++) {
            for (int k = 0; k < stride; k++) {
                packed[stride * i + k] = sums[stride * features[i] + k];
            }
        }
        System.arraycopy(sums, stride * width, packed, stride * features.length, tail);
        return packed;
    }

    /** Returns whole sums, in which the other features' are zero. */
    public long[] unpackSums(long[] packed, int stride) {
        long[] sums = new long[packed.length + stride * (width - features.length)];
        addSums(packed, stride, sums);
        return sums;
    }

    /** Adds packed sums to whole ones. */
    public void addSums(long[] packed, int stride, long[] sums) {
        for (int i = 0; i < features.length; i++) {
            for (int k = 0; k < stride; k++) {
                sums[stride * features[i] + k] += packed[stride * i + k];
            }
        }
        for (int from = stride * features.length, to = stride * width; from < packed.length; from++, to++) {
            sums[to] += packed[from];
        }
    }
}
