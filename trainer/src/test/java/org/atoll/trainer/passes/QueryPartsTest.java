package org.atoll.trainer.passes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class QueryPartsTest {
    private static final int FEATURES = 1000;

    private final Columns columns = new Columns(10, 5, 1, new short[FEATURES]);
    private final RowLoss.Scalar loss = new RowLoss.Squared(1, 1);
    private final double[] model = new double[FEATURES + 1];
    private final GradientQuery gradient = new GradientQuery(Expansion.of(columns, loss, model), 2, 2);

    @Test
    void noHeaderGrowsWithTheFeatures() {
        assertThat(headerSizes(100 * FEATURES)).isEqualTo(headerSizes(FEATURES));
    }

    private List<Integer> headerSizes(int features) {
        Columns all = new Columns(10, 5, 1, new short[features]);
        double[] vector = new double[features + 1];
        Expansion at = Expansion.of(all, loss, vector);
        Expansion softmax = Expansion.of(all, new RowLoss.Multinomial(new double[3], 1), new double[3 * vector.length]);
        DenseFeatures dense = new DenseFeatures(true, new int[] {3});
        return Stream.<Query>of(
                        new GradientQuery(at, 2, 2),
                        new SubsetQuery(Subset.TRAINING, new GradientQuery(at, 2, 2)),
                        new GradientQuery(softmax, 2, 2),
                        new HeldOutQuery(all, loss, new double[2], vector, 10, 1),
                        new MomentsQuery(at, 2),
                        new StepsQuery(all, loss, vector, vector, new double[2], 2),
                        new TermSizesQuery(at, dense),
                        new HessianQuery(at, dense, new TermSizesQuery.Sizes(new short[7])),
                        new ProductQuery(at, vector.clone(), dense, new double[2], 1, new int[2]))
                .map(query -> QueryParts.of(query).header().length)
                .toList();
    }

    @Test
    void theModelAndTheColumnsAreNotCopied() {
        GradientQuery joined = (GradientQuery) QueryParts.of(gradient).join();
        assertThat(joined.at().model()).isSameAs(model);
        assertThat(joined.at().columns()).isSameAs(columns);
    }

    @Test
    void aMissingPartIsRefused() {
        byte[] header = QueryParts.of(gradient).header();
        assertThatThrownBy(new QueryParts(header, null, List.of(model))::join)
                .hasMessageContaining("without its columns");
        assertThatThrownBy(new QueryParts(header, columns, List.of())::join).hasMessageContaining("too few vectors");
    }
}
