package org.atoll.trainer.passes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.Test;

class QueryPartsTest {
    private static final int FEATURES = 1000;

    private final Columns columns = new Columns(10, 5, 1, new short[FEATURES]);
    private final RowLoss loss = new RowLoss.Squared(1);
    private final double[] model = new double[FEATURES + 1];
    private final GradientQuery gradient = new GradientQuery(columns, loss, model, 2);

    @Test
    void noHeaderGrowsWithTheFeatures() {
        Subproblem subproblem = new Subproblem(columns, loss, model, new int[] {3});
        List<Query> queries = List.of(
                gradient,
                new MomentsQuery(columns, loss),
                new StepsQuery(columns, loss, model, model, new double[2], new double[2]),
                new TermSizesQuery(subproblem),
                new HessianQuery(subproblem, new TermSizesQuery.Sizes(new short[7])),
                new DualQuery(subproblem, new double[2], 1));
        assertThat(queries)
                .allSatisfy(query -> assertThat(QueryParts.of(query).header()).hasSizeLessThan(100));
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
