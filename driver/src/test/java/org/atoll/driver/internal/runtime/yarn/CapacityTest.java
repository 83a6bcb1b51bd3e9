package org.atoll.driver.internal.runtime.yarn;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.atoll.driver.internal.plan.ResourceDemand;
import org.atoll.tasks.BadInputException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CapacityTest {
    private static final int DRIVER_MB = 1024;
    private static final List<Long> TWO_NODES = List.of(4096L, 4096L);

    @Test
    void aContainerThatIsNeverGivenIsBadInput() {
        Capacity capacity = new Capacity(4096, 8, 1, 1, TWO_NODES, 1);
        assertThatThrownBy(() -> capacity.check(demand(1, 4097, 1), DRIVER_MB))
                .isInstanceOf(BadInputException.class)
                .hasMessageContainingAll("4096", "--memory");
        assertThatThrownBy(() -> capacity.check(demand(1, 1024, 9), DRIVER_MB))
                .isInstanceOf(BadInputException.class)
                .hasMessageContainingAll("8 cores", "--cores");
    }

    /** The limit is the cluster's memory, what is left over on each node, the queue's share, and then the rounding. */
    @ParameterizedTest
    @CsvSource({"1024, 1, 1, 7", "2049, 1, 1, 2", "1024, 1, 0.5, 3", "1025, 1024, 1, 3"})
    void oneEvaluatorMoreThanFitsDrawsAWarning(int memoryMb, int incrementMb, double queueShare, int most) {
        Capacity capacity = new Capacity(4096, 8, incrementMb, incrementMb, TWO_NODES, queueShare);
        assertThat(capacity.check(demand(most, memoryMb, 1), DRIVER_MB)).isEmpty();
        assertThat(capacity.check(demand(most + 1, memoryMb, 1), DRIVER_MB).orElseThrow())
                .contains("at most " + most, "to grow", "--min-workers");
    }

    @Test
    void theFairSchedulerRoundsByAnIncrementOfItsOwn() {
        Configuration settings = new Configuration(false);
        settings.setInt("yarn.scheduler.increment-allocation-mb", 512);
        assertThat(Submission.incrementMb(settings, 1024)).isEqualTo(1024);
        settings.set(
                "yarn.resourcemanager.scheduler.class",
                "org.apache.hadoop.yarn.server.resourcemanager.scheduler.fair.FairScheduler");
        assertThat(Submission.incrementMb(settings, 1024)).isEqualTo(512);
        settings.set("yarn.resource-types.memory-mb.increment-allocation", "2Gi");
        assertThat(Submission.incrementMb(settings, 1024)).isEqualTo(2048);

        Capacity capacity = new Capacity(4096, 8, 1024, 512, TWO_NODES, 1);
        assertThat(capacity.check(demand(4, 1500, 1), DRIVER_MB)).isEmpty();
        assertThat(capacity.check(demand(8, 256, 1), DRIVER_MB).orElseThrow()).contains("of 1024 MB", "at most 7");
    }

    @Test
    void aRefusalKeepsYarnsReasonAndNamesTheOptionThatItIsAbout() {
        assertThat(Submission.refusal("queue=a has no access to label gpu"))
                .contains("no access")
                .endsWith("--node-label.");
        assertThat(Submission.refusal("Failed to renew token"))
                .isEqualTo("YARN refused the job: Failed to renew token");
    }

    private static ResourceDemand demand(int needed, int memoryMb, int cores) {
        return new ResourceDemand(100, needed, memoryMb, cores, DRIVER_MB, 4, Duration.ofSeconds(1));
    }
}
