package org.atoll.core.internal.group;

import static java.lang.Double.NEGATIVE_INFINITY;
import static java.lang.Double.NaN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;
import org.atoll.core.internal.transport.Peers;
import org.atoll.operators.Group;
import org.atoll.operators.Op;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class IndexedReductionsTest {
    /** The lowest index is on the middle rank, so neither order of the ranks would pass for that of the indices. */
    private static final long[] INDEX_OF_RANK = {20, 10, 30};

    private Peers peers;
    private Team team;

    @BeforeEach
    void start() throws IOException {
        peers = new Peers(3, "auto", Duration.ofSeconds(60));
        team = new Team(peers, 3);
    }

    @AfterEach
    void stop() {
        team.close();
        peers.close();
    }

    @Test
    void tiesGoToTheLowestIndexAndNaNWins() throws Exception {
        double[][] all = {{-2, 5, NaN, 0.0, 1}, {-1, 5, 9, 0.0, 1}, {-3, 5, NaN, -0.0, NEGATIVE_INFINITY}};
        team.run(group -> {
            double[] values = all[group.rank()].clone();
            long[] indices = indices(group, 5);
            group.allReduceWithIndex(values, indices, Op.MIN);
            assertThat(values).isEqualTo(new double[] {-3, 5, NaN, -0.0, NEGATIVE_INFINITY});
            assertThat(indices).containsExactly(30, 10, 20, 30, 30);

            values = all[group.rank()].clone();
            indices = indices(group, 5);
            group.allReduceWithIndex(values, indices, Op.MAX);
            assertThat(values).isEqualTo(new double[] {-1, 5, NaN, 0.0, 1});
            assertThat(indices).containsExactly(10, 10, 20, 10, 10);
        });
    }

    @Test
    void integersKeepAllTheirBitsAndTheCallRoundsNothing() throws Exception {
        team.run(group -> {
            ReductionRecorder recorder = team.group(group.rank()).recorder();
            recorder.start();
            long[] values = {Long.MAX_VALUE - 2 + group.rank(), -4};
            long[] indices = indices(group, 2);
            group.allReduceWithIndex(values, indices, Op.MAX);
            assertThat(values).containsExactly(Long.MAX_VALUE, -4);
            assertThat(indices).containsExactly(30, 10);
            group.allReduceWithIndex(new double[2], indices, Op.MAX);
            assertThat(recorder.stop().rounding()).isEqualTo(Reductions.Rounding.NONE);
        });
    }

    @Test
    void badArgumentsAreRefused() {
        Group group = team.group(0);
        long[] one = new long[1];
        assertThatThrownBy(() -> group.allReduceWithIndex(new double[1], one, Op.SUM))
                .hasMessageContaining("Op.MIN or Op.MAX, not SUM");
        assertThatThrownBy(() -> group.allReduceWithIndex(new double[2], one, Op.MIN))
                .hasMessageContaining("1 indices do not match 2 values");
        assertThatThrownBy(() -> group.allReduceWithIndex(one, one, Op.MIN)).hasMessageContaining("different arrays");
    }

    private static long[] indices(Group group, int length) {
        long[] indices = new long[length];
        Arrays.fill(indices, INDEX_OF_RANK[group.rank()]);
        return indices;
    }
}
