package org.atoll.driver.named;

import static org.assertj.core.api.Assertions.assertThat;
import static org.atoll.driver.named.Scripted.finish;
import static org.atoll.driver.named.Scripted.results;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.reef.io.network.group.api.driver.CommunicationGroupDriver;
import org.apache.reef.io.network.group.impl.config.ReduceOperatorSpec;
import org.apache.reef.io.network.util.StringIdentifierFactory;
import org.apache.reef.wake.Identifier;
import org.atoll.driver.GroupDefinition;
import org.atoll.driver.Job;
import org.atoll.driver.JobResult;
import org.atoll.driver.RootlessOperators;
import org.atoll.driver.named.Scripted.AllSum;
import org.atoll.driver.named.Scripted.Everyone;
import org.atoll.driver.named.Scripted.Sum;
import org.atoll.operators.codec.ElementWise;
import org.atoll.operators.codec.LongArrayCodec;
import org.atoll.tasks.JobInfo;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Arrays with an element-wise function, which travel in chunks. Slave k's element i is 2ᵏ (i + 1). */
class PipelineTest {
    /** Several chunks and a part of one. */
    private static final int LONG = 300_001;

    private static final GroupDefinition GROUP = (driver, tasks) -> {
        CommunicationGroupDriver group = driver.newCommunicationGroup(Everyone.class, tasks)
                .addReduce(
                        Sum.class, new ReduceOperatorSpec(JobInfo.MASTER, LongArrayCodec.class, ElementWise.Sum.class));
        RootlessOperators.addAllReduce(group, AllSum.class, LongArrayCodec.class, ElementWise.Sum.class);
        group.finalise();
    };

    @ParameterizedTest
    @ValueSource(ints = {1, LONG})
    void aReduceHasExactlyItsContributorsThoughAnInnerNodeDies(int length) throws Exception {
        Job job = job(4, master -> List.of(reduce(master), reduce(master), reduce(master)), slave -> {
            for (int round = 0; round < 3; round++) {
                if (round == 1 && slave.mark().equals("1")) {
                    throw new IllegalStateException("on purpose");
                }
                slave.group().<long[]>reduceSender(Sum.class).send(terms(slave, length));
            }
            return "";
        });

        // The slave that dies may take its first value with it, which it had only logged.
        assertThat(results(finish(job)).get(JobInfo.MASTER)).isIn("[0123, 023, 023]", "[023, 023, 023]");
    }

    @Test
    void anOrderedReduceGetsEachSlavesOwnValue() throws Exception {
        List<Identifier> order = Stream.of("SlaveTask-3", "SlaveTask-1")
                .map(new StringIdentifierFactory()::getNewInstance)
                .toList();
        Job job = job(
                4,
                master -> List.of(
                        slavesIn(
                                master.group().<long[]>reduceReceiver(Sum.class).reduce(order)),
                        reduce(master)),
                slave -> {
                    slave.group().<long[]>reduceSender(Sum.class).send(terms(slave, LONG));
                    slave.group().<long[]>reduceSender(Sum.class).send(terms(slave, LONG));
                    return "";
                });

        assertThat(results(finish(job)).get(JobInfo.MASTER)).isEqualTo("[13, 0123]");
    }

    @ParameterizedTest
    @ValueSource(ints = {1, LONG})
    void anAllReduceOutlivesAMember(int length) throws Exception {
        // A result that only the dead member had is computed again without it.
        CountDownLatch haveFirstSum = new CountDownLatch(5);
        Scripted.Script allReduces = task -> allReduces(task, length, haveFirstSum);
        Job job = job(4, allReduces, allReduces);

        assertThat(results(finish(job)).values()).hasSize(4).containsOnly("[0123, 123, 123]");
    }

    @ParameterizedTest
    @CsvSource({"1, 2", "1, 300001", "300001, 1", "300001, 300002"})
    void lengthsThatDifferFailTheJob(int usual, int odd) throws Exception {
        Function<Scripted, long[]> terms = task -> terms(task, task.mark().equals("2") ? odd : usual);
        Scripted.Script allReduce =
                task -> task.group().<long[]>allReduce(AllSum.class).apply(terms.apply(task));

        assertLengthsDiffer(job(4, allReduce, allReduce));
        String message = assertLengthsDiffer(job(4, PipelineTest::reduce, slave -> {
            slave.group().<long[]>reduceSender(Sum.class).send(terms.apply(slave));
            return "";
        }));
        assertThat(message).contains("SlaveTask-2 has " + odd).doesNotContain(JobInfo.MASTER + " has");
    }

    @Test
    void anArrayThatTheCodecCannotCarryFailsTheJob() throws Exception {
        JobResult result = finish(job(1, PipelineTest::reduce, slave -> {
            slave.group().<double[]>reduceSender(Sum.class).send(new double[1]);
            return "";
        }));

        assertThat(result.exitStatus()).isEqualTo(1);
        assertThat(result.message()).contains("reduce Sum is double[]", "LongArrayCodec, which carries long[]");
    }

    private static String assertLengthsDiffer(Job job) throws Exception {
        JobResult result = finish(job);
        assertThat(result.exitStatus()).isEqualTo(1);
        assertThat(result.message()).contains("lengths differ");
        return result.message();
    }

    private static Job job(int workers, Scripted.Script master, Scripted.Script slave) {
        return Scripted.job(workers, GROUP, task -> (task.mark().equals("M") ? master : slave).run(task))
                .master(Scripted.class);
    }

    private static List<String> allReduces(Scripted task, int length, CountDownLatch haveFirstSum) throws Exception {
        List<String> seen = new ArrayList<>();
        for (int round = 0; round < 3; round++) {
            if (round == 1) {
                haveFirstSum.countDown();
            }
            if (round == 1 && task.mark().equals("0")) {
                assertThat(haveFirstSum.await(60, TimeUnit.SECONDS)).isTrue();
                throw new IllegalStateException("on purpose");
            }
            seen.add(slavesIn(task.group().<long[]>allReduce(AllSum.class).apply(terms(task, length))));
        }
        return seen;
    }

    private static String reduce(Scripted master) throws Exception {
        String slaves =
                slavesIn(master.group().<long[]>reduceReceiver(Sum.class).reduce());
        assertThat(String.join("", master.group().contributors()).replace("SlaveTask-", ""))
                .isEqualTo(slaves);
        return slaves;
    }

    private static long[] terms(Scripted task, int length) {
        long weight = task.mark().equals("M") ? 0 : 1L << Integer.parseInt(task.mark());
        return LongStream.rangeClosed(1, length).map(i -> weight * i).toArray();
    }

    /** Returns whose terms make up a sum, which must be the same slaves in every element. */
    private static String slavesIn(long[] sum) {
        assertThat(IntStream.range(0, sum.length)
                        .filter(i -> sum[i] != sum[0] * (i + 1))
                        .findFirst())
                .isEmpty();
        return BitSet.valueOf(new long[] {sum[0]}).stream()
                .mapToObj(Integer::toString)
                .collect(Collectors.joining());
    }
}
