package org.atoll.core.internal.partitions;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.atoll.core.internal.partitions.Replication.Transfer;
import org.junit.jupiter.api.Test;

class ReplicationTest {
    private static final CopyId COPY = new CopyId(0, 0, 100, 1);
    private static final List<String> TWO_HOSTS = List.of("a", "a", "b", "b");

    @Test
    void theSecondCopyGoesToAnotherHostThoughANeighbourHasOne() {
        assertThat(plan(TWO_HOSTS, List.of(0, 1), List.of())).containsExactly(new Transfer(COPY, 0, 2));
    }

    @Test
    void onOneHostItGoesToAnotherMember() {
        assertThat(plan(List.of("a", "a"), List.of(0), List.of())).containsExactly(new Transfer(COPY, 0, 1));
    }

    @Test
    void aCopyThatIsSafeDoesNotMove() {
        assertThat(plan(TWO_HOSTS, List.of(0, 3), List.of())).isEmpty();
    }

    @Test
    void aNewOwnerTakesOneTransfer() {
        assertThat(plan(TWO_HOSTS, List.of(1, 3), List.of())).containsExactly(new Transfer(COPY, 1, 0));
    }

    @Test
    void membersThatLeaveHandOverToThoseThatStay() {
        assertThat(plan(TWO_HOSTS, List.of(0, 2), List.of(0, 2)))
                .containsExactly(new Transfer(COPY, 0, 1), new Transfer(COPY, 0, 3));
    }

    /** Rank 0 is the owner. */
    private static List<Transfer> plan(List<String> hosts, List<Integer> holders, List<Integer> leaving) {
        Replication replication = new Replication(new Inventory(Map.of(COPY, holders)), hosts, leaving::contains);
        replication.protect(COPY, 0);
        return replication.transfers();
    }
}
