package org.atoll;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.atoll.operators.GroupException;
import org.atoll.operators.Op;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** How members find each other, with the coordinator in rank 0. */
class AtollTest extends Members {
    @ParameterizedTest
    @ValueSource(strings = {"auto", "always"})
    void membersComeInAnyOrderAndKeepTheirRanks(String encrypt) throws Exception {
        List<Future<String>> results = new ArrayList<>();
        for (int rank : List.of(2, 0, 1)) {
            results.add(members.submit(() -> {
                try (Atoll atoll = member(rank, 3).encrypt(encrypt).join()) {
                    long[] sums = new long[100_000];
                    Arrays.fill(sums, 1L << rank);
                    atoll.group().allReduce(sums, Op.SUM);
                    long[] late = {rank};
                    atoll.group().async().allReduce(late, Op.SUM).get();
                    return atoll.group().rank() + " " + sums[99_999] + " " + late[0];
                }
            }));
        }
        assertThat(results).map(Future::get).containsExactly("2 7 3", "0 7 3", "1 7 3");
    }

    @Test
    void oneGroupMayFollowAnotherOnItsPort() throws Exception {
        List<Future<Long>> totals = IntStream.range(0, 2)
                .mapToObj(rank -> members.submit(() -> {
                    long total = 0;
                    for (long round = 1; round <= 5; round++) {
                        try (Atoll atoll = member(rank, 2).join()) {
                            long[] sum = {round};
                            atoll.group().allReduce(sum, Op.SUM);
                            total += sum[0];
                        }
                    }
                    return total;
                }))
                .toList();
        assertThat(totals).map(Future::get).containsExactly(30L, 30L);
    }

    @Test
    void aMemberThatClosesEarlyFailsTheOthersCall() throws Exception {
        Future<?> early = members.submit(() -> member(1, 2).join().close());
        try (Atoll atoll = member(0, 2).join()) {
            assertThatThrownBy(() -> atoll.group().allReduce(new long[1], Op.SUM))
                    .isInstanceOf(GroupException.class)
                    .hasMessageContaining("SlaveTask-1");
        }
        early.get();
    }

    @Test
    void aSecondLaunchIsTurnedAwayAndDisturbsNobody() throws Exception {
        Future<Integer> first = members.submit(
                () -> member(0, 2).launchId("first").call(atoll -> atoll.group().size()));
        assertAllFail("serves another launch, 'first'", member(1, 2).launchId("second"), member(1, 3));
        member(1, 2).launchId("first").run(atoll -> {});
        assertThat(first.get()).isEqualTo(2);
    }

    @Test
    void rankZeroPicksAPortThatTheLauncherPassesOn() {
        CompletableFuture<String> shared = new CompletableFuture<>();
        UnaryOperator<String> exchange = address -> {
            if (!address.isEmpty()) {
                shared.complete(address);
            }
            return shared.join();
        };
        List<Future<Integer>> ranks = IntStream.range(0, 2)
                .mapToObj(rank -> member(rank, 2).coordinator("127.0.0.1:0").shareAddress(exchange))
                .map(member ->
                        members.submit(() -> member.call(atoll -> atoll.group().rank())))
                .toList();
        assertThat(ranks).map(Future::get).containsExactly(0, 1);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1})
    void anExceptionReachesTheOthers(int thrower) {
        IOException thrown = new IOException("no such table");
        Future<?> failing = members.submit(() -> member(thrower, 2).call(atoll -> {
            throw thrown;
        }));
        assertThatThrownBy(
                        () -> member(1 - thrower, 2).run(atoll -> atoll.group().barrier()))
                .isInstanceOf(GroupException.class)
                .hasMessageContainingAll("SlaveTask-" + thrower, "IOException: no such table", "AtollTest.java");
        assertThatThrownBy(failing::get).cause().isSameAs(thrown);
    }

    @Test
    void aRepeatedRankIsNamed() {
        assertAllFail("Two processes have rank 1", member(0, 3), member(1, 3), member(1, 3));
    }

    @Test
    void aRepeatedRankIsNamedToARankZeroThatRegistersLast() {
        UnaryOperator<String> othersFirst = address -> {
            assertAllFail(
                    "Two processes have rank 1",
                    member(1, 3).coordinator(address),
                    member(1, 3).coordinator(address));
            return address;
        };

        assertAllFail(
                "Two processes have rank 1",
                member(0, 3).coordinator("127.0.0.1:0").shareAddress(othersFirst));
    }

    @Test
    void differingSizesAreNamed() {
        assertAllFail("disagree on the size", member(0, 2), member(1, 3));
    }

    @Test
    void aMemberThatNeverComesIsNamed() {
        assertAllFail("rank 1", member(0, 2).joinTimeout(Duration.ofSeconds(1)));
    }

    @Test
    void aCoordinatorThatNeverComesIsNamed() {
        assertAllFail("No coordinator", member(1, 2).joinTimeout(Duration.ofMillis(300)));
    }

    @Test
    void aWrongSecretIsNamedAndDisturbsNobody() throws Exception {
        Future<?> first = members.submit(() -> member(0, 2).join().close());
        assertAllFail("does not have this member's secret", member(1, 2).secret("another"));
        member(1, 2).join().close();
        first.get();
    }

    @Test
    void aSecretFileMayBeSavedByAnyEditor(@TempDir Path folder) throws Exception {
        Path file = Files.writeString(folder.resolve("secret"), "\uFEFFmade up\r\n");
        Future<?> first = members.submit(() -> member(0, 2).join().close());
        try (Atoll atoll = member(1, 2).secretFile(file).join()) {
            assertThat(atoll.group().size()).isEqualTo(2);
        }
        first.get();
    }

    @Test
    void aSettingThatIsMissingOrWrongIsNamed() {
        assertAllFail("ATOLL_COORDINATOR is not set", member(0, 1).coordinator(""));
        assertAllFail("ATOLL_COORDINATOR must be HOST:PORT", member(0, 1).coordinator("host"));
        assertAllFail("RANK must be from 0 to 1, not '2'", member(2, 2));
        assertAllFail("WORLD_SIZE must be from 1", member(0, 0));
        assertAllFail("Cannot read ATOLL_SECRET_FILE", member(0, 1).secretFile(Path.of("no such file")));
        assertAllFail("one line of text", member(0, 1).secret(" "));
        assertAllFail("ATOLL_ENCRYPT must be", member(0, 1).encrypt("yes"));
        assertAllFail("ATOLL_LAUNCH_ID must be one line", member(0, 1).launchId("two\nlines"));
        assertAllFail("ATOLL_COORDINATOR has port 0", member(0, 1).coordinator("127.0.0.1:0"));
    }

    private void assertAllFail(String cause, Atoll.Builder... settings) {
        List<Future<Atoll>> joins =
                Stream.of(settings).map(each -> members.submit(each::join)).toList();
        for (Future<Atoll> join : joins) {
            assertThatThrownBy(join::get)
                    .cause()
                    .isInstanceOf(GroupException.class)
                    .hasMessageContaining(cause);
        }
    }
}
