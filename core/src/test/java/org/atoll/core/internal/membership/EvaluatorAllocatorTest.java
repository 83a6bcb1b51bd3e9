package org.atoll.core.internal.membership;

import static org.assertj.core.api.Assertions.assertThat;
import static org.atoll.core.internal.membership.Harness.MASTER;

import java.util.List;
import org.atoll.core.internal.json.Json;
import org.atoll.core.internal.net.Address;
import org.atoll.core.internal.protocol.ToDriver;
import org.atoll.core.internal.protocol.ToTask;
import org.junit.jupiter.api.Test;

/** Evaluators and attempts. */
class EvaluatorAllocatorTest {
    private static final String SLAVE = "SlaveTask-0";

    @Test
    void anEvaluatorLostDuringAllocationIsAskedForOnceWhateverTheOrder() {
        Event granted = new Event.Allocated("x", "host", "", false);
        Event lost = new Event.Lost("x", "gone");
        for (List<Event> events : List.of(List.of(granted, lost, lost), List.of(lost, granted, lost))) {
            Harness harness = Harness.training(2, 0, 0);
            events.forEach(harness::tell);
            harness.pass(10_000);
            assertThat(harness.all(Command.Allocate.class))
                    .containsExactly(new Command.Allocate(3), new Command.Allocate(1));
        }
    }

    @Test
    void aSurplusEvaluatorIsGivenBack() {
        Harness harness = Harness.training(1, 0, 0);
        harness.grant(3);
        assertThat(harness.all(Command.Release.class)).containsExactly(new Command.Release("e2"));
    }

    @Test
    void theAllocationTimeoutSaysHowManyWereGranted() {
        Harness harness = Harness.training(4, 0, 0).running(2);
        harness.pass(600_000);
        assertThat(harness.outcome()).isEqualTo("running");
        harness.pass(1000);
        assertThat(harness.outcome()).startsWith("FAILED Only 2 of 5 evaluators were granted within");
    }

    @Test
    void aJobThatHasItsMinimumDoesNotMindTheRest() {
        Harness harness = Harness.training(4, 1, 0);
        harness.grant(2);
        harness.pass(700_000);
        assertThat(harness.sent(SLAVE, ToTask.Start.class)).hasSize(1);
        assertThat(harness.outcome()).isEqualTo("running");
    }

    @Test
    void theLastAttemptEndsTheJobWithEveryReasonAndLog() {
        Harness harness = Harness.training(2, 0, 0).running(3);
        harness.say(SLAVE, new ToDriver.Failed(ToDriver.Fault.ERROR, "it threw"));
        harness.vacate(SLAVE);
        harness.grant(0);
        harness.kill(SLAVE);
        assertThat(harness.outcome()).isEqualTo("""
                FAILED SlaveTask-0 failed 2 times, which is all that --max-attempts allows:
                  attempt 1 of SlaveTask-0: it threw (log: e1.log)
                  attempt 2 of SlaveTask-0: killed (log: e1.log)""");
    }

    @Test
    void injectedFailuresCostNothingAndKeepTheEvaluator() {
        Harness harness = Harness.training(2, 0, 0).running(3);
        for (int i = 0; i < 50; i++) {
            harness.say(SLAVE, new ToDriver.Failed(ToDriver.Fault.INJECTED, "on purpose"));
            harness.vacate(SLAVE);
            harness.grant(0);
        }
        assertThat(harness.all(Command.Launch.class))
                .hasSize(50)
                .allMatch(launch -> launch.evaluator().equals("e1"));
        assertThat(harness.outcome()).isEqualTo("running");
    }

    @Test
    void badInputIsNeverRetried() {
        Harness harness = Harness.training(2, 0, 0).running(3);
        harness.say(SLAVE, new ToDriver.Failed(ToDriver.Fault.BAD_INPUT, "line 7"));
        assertThat(harness.outcome()).isEqualTo("BAD_INPUT line 7");
        assertThat(harness.all(Command.Launch.class)).isEmpty();
    }

    @Test
    void aDeathChangesTheViewAtOnceAndWaitsForItsReason() {
        Harness harness = Harness.training(2, 0, 0).running(3);
        harness.disconnect(SLAVE);
        assertThat(harness.sent(MASTER, ToTask.ViewDelta.class))
                .containsExactly(new ToTask.ViewDelta(Harness.GROUP, 2, List.of(), List.of(SLAVE)));
        harness.pass(2000);
        harness.tell(new Event.Lost("e1", "out of memory"));
        assertThat(harness.events(Notification.TaskFailed.class))
                .extracting(Notification.TaskFailed::reason)
                .containsExactly("out of memory");
    }

    @Test
    void silenceEvictsAndTheStaleAttemptIsTurnedAway() {
        Harness harness = Harness.training(2, 0, 0).running(3);
        harness.heartbeats.remove(SLAVE);
        harness.pass(15_000);
        assertThat(harness.commands).isEmpty();
        harness.pass(500);
        assertThat(harness.all(Command.Release.class)).containsExactly(new Command.Release("e1"));

        harness.running(1);
        AttemptId stale = new AttemptId(SLAVE, 1);
        harness.tell(new Event.Message(stale, new ToDriver.Failed(ToDriver.Fault.FATAL, "woke up")));
        harness.tell(new Event.Message(stale, new ToDriver.Hello(SLAVE, 1, 1, new Address("host", 1), 0)));
        assertThat(harness.commands)
                .containsExactly(new Command.Send(stale, new ToTask.Stop("This attempt is no longer wanted", false)));
    }

    @Test
    void aDriverThatStoodStillEvictsNobody() {
        Harness harness = Harness.training(2, 0, 0).running(3);
        harness.freeze(60_000);
        assertThat(harness.commands).isEmpty();
    }

    @Test
    void theMastersDeathRestartsTheSlavesForFreeAndReplacesOneThatWillNotStop() {
        Harness harness = Harness.training(2, 0, 0).running(3);
        harness.kill(MASTER);
        harness.vacate(SLAVE);
        harness.grant(1);
        assertThat(harness.sent(MASTER, ToTask.Start.class)).isEmpty();
        harness.pass(16_000);

        assertThat(harness.all(Command.Launch.class)).contains(new Command.Launch("e1", new AttemptId(SLAVE, 2)));
        assertThat(harness.all(Command.Release.class)).containsExactly(new Command.Release("e2"));
        assertThat(harness.events(Notification.TaskFailed.class))
                .extracting(Notification.TaskFailed::task)
                .containsExactly(MASTER);
        assertThat(harness.sent(MASTER, ToTask.Start.class)).hasSize(1);
    }

    @Test
    void aGangStartsAgainWholeAndSharesItsAttempts() {
        Harness harness = Harness.peers(2, true).running(2);
        harness.returns(SLAVE);
        harness.say("SlaveTask-1", new ToDriver.Failed(ToDriver.Fault.ERROR, "exit 1"));
        harness.vacate(SLAVE);
        harness.vacate("SlaveTask-1");
        harness.grant(0);
        assertThat(harness.sent(SLAVE, ToTask.Start.class)).hasSize(1);
        harness.say(SLAVE, new ToDriver.Failed(ToDriver.Fault.ERROR, "exit 2"));
        assertThat(harness.outcome()).startsWith("FAILED The job failed 2 times");
    }

    @Test
    void theMastersReturnCancelsNewcomersButWaitsForMembers() {
        Harness harness = Harness.training(3, 1, 0).running(3);
        harness.returns(MASTER);
        assertThat(harness.outcome()).isEqualTo("running");
        harness.returns(SLAVE);
        assertThat(harness.outcome()).isEqualTo("SUCCEEDED");
        assertThat(harness.all(Command.Finish.class).get(0).outcome().results()).containsOnlyKeys(MASTER, SLAVE);
    }

    @Test
    void aDeathCostsTheDriverAFixedNumberOfSmallMessagesForEachMember() {
        for (int workers : new int[] {63, 1023}) {
            Harness harness = Harness.training(workers, 0, 0).running(workers + 1);
            harness.disconnect(SLAVE);
            List<Command.Send> sends = harness.all(Command.Send.class);
            assertThat(sends)
                    .hasSize(2 * workers + 1)
                    .allMatch(send -> Json.write(send.message()).length() < 100);
        }
    }
}
