package org.atoll.examples.passes;

import java.io.IOException;
import java.util.List;
import org.atoll.examples.libsvm.Block;
import org.atoll.examples.libsvm.Rows;

/** Asks for the sum of the rows' hashes, which tells one input from another however it is ordered, cut or spelt. */
public record DigestQuery() implements Query {
    static final int TAG = 'D';

    /** Odd, with its bits well mixed: 2^64 over the golden ratio. */
    private static final long MULTIPLIER = 0x9e3779b97f4a7c15L;

    public long ask(Data data) throws IOException, InterruptedException {
        return ((Tally.Sums) data.ask(this)).values()[0];
    }

    @Override
    public Tally answer(List<Rows> share, Lanes lanes) {
        long sum = share.stream()
                .flatMap(rows -> rows.blocks().stream())
                .mapToLong(DigestQuery::digest)
                .sum();
        return new Tally.Sums(new long[] {sum});
    }

    @Override
    public int width() {
        return 0;
    }

    @Override
    public void writeTo(Encoder out) {
        out.putInt(TAG);
    }

    private static long digest(Block block) {
        int[] indices = block.indices();
        double[] values = block.values();
        long sum = 0;
        for (int row = 0; row < block.rows(); row++) {
            long pairs = 0;
            for (int i = block.start(row), end = block.ends()[row]; i < end; i++) {
                pairs += mix(Double.doubleToRawLongBits(values[i]) + MULTIPLIER * indices[i]);
            }
            sum += mix(mix(pairs + MULTIPLIER) + Double.doubleToRawLongBits(block.labels()[row]));
        }
        return sum;
    }

    private static long mix(long bits) {
        long product = (bits ^ (bits >>> 32)) * MULTIPLIER;
        return product ^ (product >>> 29);
    }
}
