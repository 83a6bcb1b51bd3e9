package org.atoll.driver.internal.monitoring.status;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class WarningsTest {
    private final Warnings warnings = new Warnings();

    @Test
    void aWarningInEveryStepHidesNoOtherBeforeOrAfterIt() {
        for (int step = 0; step < 2000; step++) {
            warnings.add("the loss rose to " + Math.pow(-1.1, step - 1000) + " in step " + step);
            if (step == 500) {
                warnings.add("a checkpoint was not saved");
            }
        }

        assertThat(warnings.messages()).hasSize(Warnings.MAX_COUNT).contains("a checkpoint was not saved");
        assertThat(warnings.messages()).last().asString().endsWith("in step 1999");
        assertThat(warnings.isIncomplete()).isTrue();
    }

    @Test
    void ofWarningsThatAllDifferTheFirstAndTheLatestStay() {
        for (int length = 1; length <= 200; length++) {
            warnings.add("x".repeat(length));
        }

        assertThat(warnings.messages())
                .extracting(String::length)
                .hasSize(Warnings.MAX_COUNT)
                .contains(1, 32, 169, 200)
                .isSorted();
    }

    @Test
    void aRepeatIsShownOnceAndALongOneKeepsBothEnds() {
        String message = "The cause: " + "x".repeat(10_000) + ". The remedy.";
        warnings.add(message);
        warnings.add(message);
        warnings.add(warnings.messages().get(0));

        assertThat(warnings.messages())
                .singleElement()
                .asString()
                .startsWith("The cause")
                .endsWith("The remedy.")
                .hasSizeLessThanOrEqualTo(Warnings.MAX_CHARS);
        assertThat(warnings.isIncomplete()).isFalse();
    }
}
