package org.atoll.trainer.model;

/** What a model's weights belong to. The features are numbered from 0. */
public sealed interface Features permits Features.Range, SparseIndices, NamedFeatures {
    /** The number of what is no feature of the model, and so counts as zero. */
    int UNKNOWN = -1;

    int count();

    /** Returns the feature that LIBSVM rows name by an index. */
    int find(long index);

    /** Returns the number that one of these has among others. */
    int numberIn(Features others, int feature);

    /** Names one for a message. */
    String describe(int feature);

    /** All the indices from a first one. */
    record Range(int base, int count) implements Features {
        @Override
        public int find(long index) {
            return index >= base && index - base < count ? (int) (index - base) : UNKNOWN;
        }

        @Override
        public int numberIn(Features others, int feature) {
            return others.find(feature + (long) base);
        }

        @Override
        public String describe(int feature) {
            return "feature " + (feature + base);
        }
    }
}
