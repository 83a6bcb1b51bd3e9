package org.atoll.trainer.passes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class QueryPartsTest {
    private static final int FEATURES = 1000;

    private final Columns columns = new Columns(10, 5, 1, new short[FEATURES]);
    private final RowLoss loss = new RowLoss.Squared(1, 1);
    private final double[] model = new double[FEATURES + 1];
    private final GradientQuery gradient = new GradientQuery(columns, loss, model, 2);

    @Test
    void noHeaderGrowsWithTheFeatures() {
        assertThat(headerSizes(100 * FEATURES)).isEqualTo(headerSizes(FEATURES));
    }

    private List<Integer> headerSizes(int features) {
        Columns all = new Columns(10, 5, 1, new short[features]);
        double[] vector = new double[features + 1];
        Subproblem subproblem = new Subproblem(all, loss, vector, new int[] {3});
        return Stream.<Query>of(
                        new GradientQuery(all, loss, vector, 2),
                        new SubsetQuery(Subset.TRAINING, new GradientQuery(all, loss, vector, 2)),
                        new SoftmaxQuery(all, new double[3], 1, new double[3 * vector.length], 2),
                        new HeldOutQuery(all, loss, new double[2], vector, 10, 1),
                        new MomentsQuery(all, loss),
                        new StepsQuery(all, loss, vector, vector, new double[2], new double[2]),
                        new TermSizesQuery(subproblem),
                        new HessianQuery(subproblem, new TermSizesQuery.Sizes(new short[7])),
                        new DualQuery(subproblem, new double[2], 1))
                .map(query -> QueryParts.of(query).header().length)
                .toList();
    }

    @Test
    void theModelAndTheColumnsAreNotCopied() {
        GradientQuery joined = (GradientQuery) QueryParts.of(gradient).join();
        assertThat(joined.model()).isSameAs(model);
        assertThat(joined.columns()).isSameAs(columns);
    }

    @Test
    void aMissingPartIsRefused() {
        byte[] header = QueryParts.of(gradient).header();
        assertThatThrownBy(new QueryParts(header, null, List.of(model))::join)
                .hasMessageContaining("without its columns");
        assertThatThrownBy(new QueryParts(header, columns, List.of())::join).hasMessageContaining("too few vectors");
    }
}
