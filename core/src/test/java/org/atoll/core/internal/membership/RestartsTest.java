package org.atoll.core.internal.membership;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Stream;
import org.atoll.core.internal.protocol.ToDriver;
import org.atoll.core.internal.protocol.ToTask;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A job of three workers that may start with one, after its program has failed to follow a change of members. */
class RestartsTest {
    private static final String FIRST = "SlaveTask-0";

    private final Harness harness = Harness.of(
                    new MembershipConfig(JobMode.PEERS, 3, 1, 5, List.of(), List.of(), Harness.FLAT))
            .running(3);

    @BeforeEach
    void startAgain() {
        harness.say(FIRST, new ToDriver.UsesElastic());
        harness.say(FIRST, new ToDriver.StartAgain(ToDriver.StartAgain.Cause.FAILED_CHECK, "It differs."));
        harness.grant(2);
    }

    @Test
    void startsWhenAllWorkersAreBack() {
        assertThat(harness.sent(FIRST, ToTask.Start.class)).isEmpty();
        harness.grant(1);
        assertThat(harness.sent(FIRST, ToTask.Start.class)).hasSize(1);
    }

    /** The first return fixes the tasks to the view's members, which must not outlast a new start. */
    @Test
    void wantsEveryWorkerAgainThoughFewerWereLeftAtTheFirstReturn() {
        Harness job = Harness.peers(3, false).running(3);
        List<String> survivors = List.of(FIRST, "SlaveTask-1");
        Stream.of(FIRST, "SlaveTask-1", "SlaveTask-2").forEach(task -> {
            job.say(task, new ToDriver.UsesElastic());
            job.say(task, new ToDriver.Rejoin(0));
        });
        job.kill("SlaveTask-2");
        survivors.forEach(task -> job.say(task, new ToDriver.Rejoin(1)));
        job.returns("SlaveTask-1");

        job.say(FIRST, new ToDriver.StartAgain(ToDriver.StartAgain.Cause.FAILED_CHECK, "It differs."));
        job.grant(3);
        assertThat(job.sent("SlaveTask-2", ToTask.Start.class)).hasSize(1);
    }

    @Test
    void startsWithFewerAfterTheReplacementTimeout() {
        harness.pass(Harness.TIMEOUTS.replacementMillis() - 1000);
        assertThat(harness.sent(FIRST, ToTask.Start.class)).isEmpty();
        harness.pass(2000);
        assertThat(harness.sent(FIRST, ToTask.Start.class)).hasSize(1);
    }
}
