package org.atoll;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.atoll.core.internal.control.ResultStore;
import org.atoll.core.internal.join.JoinCoordinator;
import org.atoll.core.internal.join.JoinSettings;
import org.atoll.core.internal.join.ScheduledJob;
import org.atoll.core.internal.join.ScheduledMember;
import org.atoll.core.internal.membership.Outcome;
import org.atoll.core.internal.membership.Timeouts;
import org.atoll.core.internal.net.Network;
import org.atoll.core.internal.net.Secret;
import org.atoll.core.internal.shards.ChecksumTable;
import org.atoll.core.internal.shards.ShardPlacement;
import org.atoll.operators.GroupException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What joined members need under a scheduler, which copies its tasks and starts whole jobs again. */
class ScheduledTest {
    private static final String SECRET = "a line of text";

    @TempDir
    Path folder;

    /** Spark never puts a speculative copy on its original's host, so one machine cannot have it make one. */
    @Test
    void aSpeculativeCopyStandsByAndLeavesTheResultAlone() throws Exception {
        ResultStore results = new ResultStore(folder);
        ScheduledJob job =
                new ScheduledJob(List.of(new ShardPlacement(1, List.of(), "")), new ChecksumTable(), results);
        Network network = Network.loopback(Secret.ofText(SECRET));
        try (JoinCoordinator coordinator =
                new JoinCoordinator(network, job, Timeouts.ofSeconds(15, 30, 30, 5), news -> {})) {
            ScheduledMember original = join(coordinator);
            CompletableFuture<ScheduledMember> copy = CompletableFuture.supplyAsync(() -> join(coordinator));

            assertThatThrownBy(() -> copy.get(1, TimeUnit.SECONDS)).isInstanceOf(TimeoutException.class);
            assertThat(original.shards()).containsExactly(0);
            original.returned(new byte[] {7});

            Outcome outcome = coordinator.outcome().get(30, TimeUnit.SECONDS);
            assertThat(Files.readAllBytes(
                            results.file(outcome.results().get("SlaveTask-0").attempt())))
                    .containsExactly(7);
            assertThatThrownBy(() -> copy.get(30, TimeUnit.SECONDS)).hasCauseInstanceOf(GroupException.class);
        }
    }

    @Test
    void aJobThatIsStartedAgainGoesOnFromItsCheckpoint() throws Exception {
        assertThatThrownBy(() -> count(new ArrayList<>(), 3)).isInstanceOf(IOException.class);
        assertThat(count(new ArrayList<>(), -1)).isEqualTo(15);
        List<Long> steps = new ArrayList<>();

        assertThat(count(steps, -1)).isEqualTo(15);

        assertThat(steps).doesNotContain(0L, 1L, 2L);
    }

    /** Adds up the numbers of six steps, and throws at one of them. */
    private long count(List<Long> steps, long failing) throws Exception {
        Atoll.Builder alone = Atoll.builder()
                .coordinator("127.0.0.1:0")
                .shareAddress(own -> own)
                .secret(SECRET);
        return alone.rank(0).size(1).checkpoint(folder).call(atoll -> {
            long[] total = {0};
            atoll.elastic().keep(total);
            atoll.elastic().run(step -> {
                if (step == failing) {
                    throw new IOException("on purpose");
                }
                steps.add(step);
                total[0] += step;
                return step < 5;
            });
            return total[0];
        });
    }

    private static ScheduledMember join(JoinCoordinator coordinator) {
        Map<String, String> variables = Map.of(
                JoinSettings.COORDINATOR,
                coordinator.address().toString(),
                JoinSettings.RANK,
                "0",
                JoinSettings.SIZE,
                "1");
        ScheduledMember member = new ScheduledMember(null, null, () -> {});
        member.join(new JoinSettings(variables, SECRET), "a host");
        return member;
    }
}
