package org.atoll.core.internal.net;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class CipherWarmUpTest {
    private final AtomicInteger starts = new AtomicInteger();
    private final CipherWarmUp warmUp = new CipherWarmUp(starts::incrementAndGet);

    @Test
    void startsOnlyWhenBulkDataHasPassed() {
        warmUp.count(CipherWarmUp.BULK_BYTES - 1);
        assertThat(starts).hasValue(0);
        warmUp.count(1);
        assertThat(starts).hasValue(1);
    }

    @Test
    void startsOnceHoweverManyThreadsCount() {
        IntStream.range(0, 10_000).parallel().forEach(each -> warmUp.count(16 << 10));
        assertThat(starts).hasValue(1);
    }
}
