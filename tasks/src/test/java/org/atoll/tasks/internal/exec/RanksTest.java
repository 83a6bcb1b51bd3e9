package org.atoll.tasks.internal.exec;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.atoll.core.internal.net.Address;
import org.junit.jupiter.api.Test;

class RanksTest {
    @Test
    void aGroupIsTheRanksOfOneHost() {
        Ranks ranks = new Ranks(
                List.of(
                        new Address("b", 1),
                        new Address("a", 1),
                        new Address("b", 2),
                        new Address("a", 2),
                        new Address("b", 3)),
                new Address("b", 4));

        assertThat(ranks.environment(2, false)).containsEntry("GROUP_RANK", "0");
        assertThat(ranks.environment(3, false))
                .containsAllEntriesOf(Map.of(
                        "GROUP_RANK", "1",
                        "GROUP_WORLD_SIZE", "2",
                        "LOCAL_RANK", "1",
                        "LOCAL_WORLD_SIZE", "2",
                        "ROLE_NAME", "default",
                        "ROLE_RANK", "3",
                        "ROLE_WORLD_SIZE", "5"));
        assertThat(ranks.environment(3, true))
                .as("with GPUs of its own")
                .containsAllEntriesOf(
                        Map.of("GROUP_RANK", "3", "GROUP_WORLD_SIZE", "5", "LOCAL_RANK", "0", "LOCAL_WORLD_SIZE", "1"));
    }
}
