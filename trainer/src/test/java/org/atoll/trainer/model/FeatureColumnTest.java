package org.atoll.trainer.model;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class FeatureColumnTest {
    @Test
    void aLevelMatchesTheOnlyOneThatDiffersInItsLineEnds() {
        assertThat(featureOf("a\r\nb", "a\nb", "c")).isEqualTo(1);
        assertThat(featureOf("a\nb", "c", "a\r\nb")).isEqualTo(2);
    }

    @Test
    void levelsThatDifferInTheirLineEndsStayApart() {
        assertThat(featureOf("a\r\nb", "a\nb", "a\r\nb")).isEqualTo(2);
        assertThat(featureOf("a\rb", "a\nb", "a\r\nb")).isZero();
    }

    /** Feature 0 stands for new levels, and the known ones follow it. */
    private static int featureOf(String cell, String... levels) {
        FeatureColumn column = new FeatureColumn("x");
        column.add(new Feature("x", Feature.Kind.OTHER, ""), 0, Double.NaN);
        for (int i = 0; i < levels.length; i++) {
            column.add(new Feature("x", Feature.Kind.LEVEL, levels[i]), i + 1, Double.NaN);
        }
        SparseRow row = new SparseRow();
        column.encode(cell, true, row);
        return row.features()[0];
    }
}
