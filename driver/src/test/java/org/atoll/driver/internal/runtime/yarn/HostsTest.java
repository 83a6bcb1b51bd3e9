package org.atoll.driver.internal.runtime.yarn;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import org.atoll.core.internal.shards.ShardPlacement;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HostsTest {
    private static final List<ShardPlacement> SHARDS = List.of(
            new ShardPlacement(10, List.of("a", "b"), ""),
            new ShardPlacement(30, List.of("b", "c"), ""),
            new ShardPlacement(5, List.of(), ""));

    @Test
    void theHostsWithMostInputAreAskedFor() {
        assertThat(new Hosts(3).near(SHARDS, 2)).containsExactly("b", "c");
        assertThat(new Hosts(3).near(List.of(), 2)).isEmpty();
    }

    @Test
    void aHostIsAvoidedFromItsSecondFailure() {
        Hosts hosts = new Hosts(4);

        assertThat(List.of(hosts.failed("b"), hosts.failed("b"), hosts.failed("b")))
                .containsExactly(false, true, false);
        assertThat(hosts.near(SHARDS, 2)).containsExactly("c", "a");
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 4})
    void halfOfTheHostsStayInUse(int count) {
        Hosts hosts = new Hosts(count);

        long avoided = IntStream.range(0, 3 * count)
                .filter(failure -> hosts.failed("host" + failure % count))
                .count();

        assertThat(avoided).isEqualTo(count / 2);
    }
}
