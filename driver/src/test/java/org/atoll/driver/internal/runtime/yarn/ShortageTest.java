package org.atoll.driver.internal.runtime.yarn;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.yarn.api.records.Resource;
import org.junit.jupiter.api.Test;

class ShortageTest {
    private static final Resource EACH = Resource.newInstance(1024, 4);
    private static final Resource FEW_CORES = Resource.newInstance(4096, 3);

    @Test
    void eachShortageIsReportedOnceAndNotWhileContainersArrive() {
        Shortage shortage = new Shortage(true);
        assertThat(at(0, shortage)).isEmpty();
        shortage.granted(false);
        assertThat(at(4, shortage)).isEmpty();
        assertThat(at(8, shortage).orElseThrow())
                .contains("2 containers", "3 cores, where --cores is 4")
                .doesNotContain("--memory");
        shortage.granted(false);
        assertThat(at(9, shortage)).isEmpty();
        assertThat(at(60, shortage)).isEmpty();

        shortage.granted(true);
        assertThat(at(100, shortage)).isEmpty();
        assertThat(at(104, shortage)).isPresent();
    }

    @Test
    void coresAreNotBlamedWhereTheSchedulerIgnoresThem() {
        Shortage shortage = new Shortage(false);
        assertThat(at(0, shortage)).isEmpty();
        assertThat(at(10, shortage)).isEmpty();
        assertThat(at(30, shortage).orElseThrow()).contains("no node").doesNotContain("--cores");
    }

    private static Optional<String> at(int seconds, Shortage shortage) {
        return shortage.missing(2, EACH, FEW_CORES, TimeUnit.SECONDS.toNanos(seconds))
                .map(Shortage.Report::warning);
    }
}
