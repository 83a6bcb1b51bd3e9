package org.atoll.cli.bgd;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class TrainingProgressTest {
    private final TrainingProgress progress = new TrainingProgress(100, 1e-6);

    @Test
    void eachFitOfASearchHasItsShareAndItsOwnLimit() {
        Stage.of(new Stage(7, 20, "lambda 0.1").labels()).ifPresent(progress::enter);
        progress.advance(5000, 1);
        assertThat(progress.fraction()).isEqualTo(0.3);

        progress.advance(5050, 1);
        assertThat(progress.bar()).endsWith("] 32%, fit 7 of 20");
    }

    @Test
    void aFitThatGoesOnIsNeverDoneAndNeverFallsBack() {
        progress.advance(1, 1e-9);
        assertThat(progress.bar()).endsWith("] 99%");

        progress.advance(2, 1e-3);
        assertThat(progress.bar()).endsWith("] 99%");
    }
}
