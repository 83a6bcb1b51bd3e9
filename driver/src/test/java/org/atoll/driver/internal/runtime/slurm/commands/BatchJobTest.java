package org.atoll.driver.internal.runtime.slurm.commands;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BatchJobTest {
    @ParameterizedTest
    @CsvSource({
        "7 RUNNING 1, UNKNOWN",
        "7 SUSPENDED 1, SUSPENDED",
        "7 COMPLETING 1, UNKNOWN",
        "7 COMPLETING 2, UNKNOWN",
        "7 NODE_FAIL 1, ENDED",
        "7 PENDING 2, ENDED",
        "7 RUNNING 2, ENDED",
        "7 A_LATER_STATE 1, UNKNOWN",
        "9 RUNNING 0, UNKNOWN"
    })
    void onlyTheEndOfThisRunOfThisJobCounts(String row, BatchJob.Verdict expected) {
        String queue = "8      COMPLETED    0   \n" + row.replace(" ", "    ") + "  ";

        assertThat(new BatchJob("test", "7", 1).verdict(queue)).isEqualTo(expected);
    }
}
