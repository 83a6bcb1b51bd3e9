package org.atoll.core.internal.simulation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.fail;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.atoll.core.internal.spec.OperatorSpec;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Runs the real membership, Group, healing and multiplexer through thousands of jobs. One seed fixes the job,
 * the faults and every delay, so a failure can be replayed, with a transcript:
 *
 * <pre>mvn test -Dquick -pl core -Dtest=SimulationTest#everyJobEndsAndKeepsTheInvariants -Dseed=1234</pre>
 *
 * {@code -Dseeds=N} runs more of them, and {@code scripts/simulate} a million.
 */
class SimulationTest {
    private static final int SEEDS = Integer.getInteger("seeds", 3000);
    private static final int SEEDS_TO_SEARCH = 20_000;

    @Test
    @Timeout(3600)
    void everyJobEndsAndKeepsTheInvariants() {
        Long only = Long.getLong("seed");
        if (only != null) {
            new Simulation(Scenario.random(only), Mutation.NONE, System.out::println).run();
            return;
        }
        Map<String, Integer> seen = new TreeMap<>();
        for (long seed = 0; seed < SEEDS; seed++) {
            run(Scenario.random(seed)).happened.forEach(what -> seen.merge(what, 1, Integer::sum));
        }
        // The invariants mean little unless the runs reach the hard places.
        assertThat(seen)
                .containsKeys(
                        "kill",
                        "kill in recovery",
                        "kill after return",
                        "kill with a result",
                        "throw",
                        "eviction",
                        "woke up stale",
                        "cut",
                        "reset",
                        "kill in mid-message",
                        "pause in mid-message",
                        "cut in mid-message",
                        "reset in mid-message",
                        "view in mid-message",
                        "backlog",
                        "pipelined reduce",
                        "pipelined all-reduce",
                        "recalled reduce",
                        "join",
                        "leave",
                        "restart",
                        "full log",
                        "recall",
                        "result sent up",
                        "cover",
                        "late replacement",
                        "sum with GROUP",
                        "sum with BOTH",
                        "view for the rank alone",
                        "view ends in an update",
                        "repeated step",
                        "termination",
                        "loss in a hand-over",
                        "once taken over",
                        "recall after return",
                        "checkpoint restored",
                        "check",
                        "check of an earlier run",
                        "failed check",
                        "nothing to check",
                        "checkpoint refused",
                        "wake-up in shared memory",
                        "partition put back",
                        "partition moved",
                        "loss of a host",
                        "both copies lost",
                        "failure instead of a partial sum")
                .containsKeys(Stream.of(Summation.values()).map(Enum::name).toArray(String[]::new))
                .containsKeys(Stream.of(OperatorSpec.Kind.values())
                        .map(String::valueOf)
                        .toArray(String[]::new));
    }

    @Test
    void soDoJobsWhoseStepsShareCopiesOfAWholeState() {
        List<String> seen = LongStream.range(0, SEEDS / 2)
                .mapToObj(seed -> Scenario.random(PartitionedTask.FIRST_WHOLE_SEED + seed))
                .filter(scenario -> scenario.use() == Scenario.Use.PARTITIONS)
                .flatMap(scenario -> run(scenario).happened.stream())
                .toList();
        assertThat(seen)
                .contains("steps that share a copy", "kill", "late replacement", "termination", "checkpoint restored");
    }

    @ParameterizedTest
    @ValueSource(longs = {5638, 19_539, 136_084})
    void soDoJobsWhoseScattersOvertakeTheWatermark(long seed) {
        run(Scenario.random(seed));
    }

    @Test
    void soDoTheLargestJobs() {
        List<Scenario> largest = LongStream.range(0, SEEDS_TO_SEARCH)
                .mapToObj(Scenario::random)
                .filter(job -> job.shape().mode().tasks(job.shape().workers()).size() == Scenario.MAX_MEMBERS)
                .toList();
        assertThat(largest).hasSizeGreaterThan(5).allSatisfy(SimulationTest::run);
    }

    /** Those are jobs on a Group in shared memory, on Elastic, with partitions, and on named operators. */
    @ParameterizedTest
    @ValueSource(longs = {194, 5, 81, 7})
    void aSeedFixesTheWholeRun(long seed) {
        List<String> first = new ArrayList<>();
        List<String> second = new ArrayList<>();
        new Simulation(Scenario.random(seed), Mutation.NONE, first::add).run();
        new Simulation(Scenario.random(seed), Mutation.NONE, second::add).run();
        assertThat(first).hasSizeGreaterThan(100).isEqualTo(second);
    }

    @ParameterizedTest
    @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "NONE")
    void catchesABrokenProtocol(Mutation mutation) {
        for (long seed = 0; seed < SEEDS_TO_SEARCH; seed++) {
            try {
                Scenario scenario = Scenario.random(seed);
                if (mutation.mayShowIn(scenario)) {
                    new Simulation(scenario, mutation, null).run();
                }
            } catch (Invariants.Violation violation) {
                if (violation.invariant == mutation.caughtBy) {
                    return;
                }
            } catch (RuntimeException confused) {
                // The broken protocol tripped over itself first; another seed must show the invariant at work.
                continue;
            }
        }
        fail(mutation + " never violated " + mutation.caughtBy);
    }

    private static Simulation run(Scenario scenario) {
        try {
            Simulation simulation = new Simulation(scenario, Mutation.NONE, null);
            simulation.run();
            return simulation;
        } catch (AssertionError | RuntimeException e) {
            return fail("Replay with -Dseed=" + scenario.seed(), e);
        }
    }
}
