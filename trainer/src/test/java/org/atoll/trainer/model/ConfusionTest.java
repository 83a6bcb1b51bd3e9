package org.atoll.trainer.model;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class ConfusionTest {
    @Test
    void theRarestClassesAreCountedTogether() {
        Confusion all = Confusion.of(List.of("10", "2", "3"), new double[] {9, 8, 7, 1, 2, 3, 4, 5, 6});

        assertThat(all.classes()).containsExactly("2", "3", "10");
        assertThat(all.counts().get(0)).containsExactly(2.0, 3.0, 1.0);
        assertThat(all.largest(3)).isEqualTo(all);
        assertThat(all.largest(2))
                .isEqualTo(new Confusion(List.of("10", "(2 others)"), List.of(List.of(9.0, 15.0), List.of(5.0, 16.0))));
    }
}
