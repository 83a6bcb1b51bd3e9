package org.atoll.driver.named;

import static org.assertj.core.api.Assertions.assertThat;
import static org.atoll.driver.named.Scripted.LIMIT;
import static org.atoll.driver.named.Scripted.finish;
import static org.atoll.driver.named.Scripted.job;
import static org.atoll.driver.named.Scripted.results;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.atoll.driver.GroupDefinition;
import org.atoll.driver.Job;
import org.atoll.driver.JobEvent;
import org.atoll.driver.TestJob;
import org.atoll.driver.named.Scripted.AllSum;
import org.atoll.driver.named.Scripted.Bytes;
import org.atoll.driver.named.Scripted.Pieces;
import org.atoll.driver.named.Scripted.Spread;
import org.atoll.driver.named.Scripted.Sum;
import org.atoll.tasks.ElasticGroup;
import org.atoll.tasks.JobInfo;
import org.junit.jupiter.api.Test;

/** Recovery with real threads and transports; the simulation covers the orders in which things can happen. */
class HealingTest {
    @Test
    void aDeathTakesEffectByItselfAndAJoinWaitsForTheUpdate() throws Exception {
        Job job = job(
                4,
                master -> {
                    ElasticGroup group = master.group();
                    List<Object> seen = new ArrayList<>(List.of(round(group, "go"), round(group, "fail")));
                    seen.add(group.getTopologyChanges().exist());
                    // The counts were made for four slaves, and a survivor is to see no exception.
                    group.<String>broadcastSender(Spread.class).send("scatter");
                    group.<String>scatterSender(Pieces.class).send(List.of("a", "b", "c", "d"), 1, 1, 1, 1);
                    seen.add(group.reduceReceiver(Sum.class).reduce());
                    seen.add(round(group, "go"));
                    while (group.getActiveSlaveTasks().size() < 4) {
                        group.updateTopology();
                        Thread.sleep(5);
                    }
                    seen.add(group.getTopologyChanges().exist());
                    seen.add(round(group, "go"));
                    round(group, "stop");
                    return seen;
                },
                HealingTest::obey);
        assertThat(results(finish(job)).get(JobInfo.MASTER)).isEqualTo("[0123, 123, true, bdc, 123, false, 0123]");
    }

    @Test
    void reduceGivesNullWhenNoSlaveIsLeft() throws Exception {
        Job job =
                job(1, master -> round(master.group(), "fail") + master.group().contributors(), HealingTest::obey);
        assertThat(results(finish(job))).containsExactly(Map.entry(JobInfo.MASTER, "null[]"));
    }

    @Test
    void aReturnedRootReplaysWhatItSentThoughItHasReusedTheArray() throws Exception {
        CountDownLatch sent = new CountDownLatch(1);
        CountDownLatch failed = new CountDownLatch(1);
        Job job = job(
                4,
                master -> {
                    byte[] array = new byte[1 << 20];
                    for (int i = 1; i <= 20; i++) {
                        Arrays.fill(array, (byte) i);
                        master.group().<byte[]>broadcastSender(Bytes.class).send(array);
                    }
                    sent.countDown();
                    return "";
                },
                slave -> {
                    assertThat(failed.await(60, TimeUnit.SECONDS)).isTrue();
                    StringBuilder seen = new StringBuilder();
                    for (int i = 1; i <= 20; i++) {
                        byte[] array = slave.group()
                                .<byte[]>broadcastReceiver(Bytes.class)
                                .receive();
                        seen.append(array[0] == i && array[array.length - 1] == i ? "." : "!");
                        Arrays.fill(array, (byte) 0);
                    }
                    return seen;
                });
        try (TestJob running = TestJob.start(job)) {
            assertThat(sent.await(60, TimeUnit.SECONDS)).isTrue();
            running.fail("SlaveTask-0");
            running.awaitEvent(JobEvent.TaskFailed.class, event -> true, LIMIT);
            failed.countDown();
            assertThat(results(running.await(LIMIT)).values())
                    .containsExactly("", ".".repeat(20), ".".repeat(20), ".".repeat(20));
        }
    }

    @Test
    void anAllReduceOutlivesItsFirstMember() throws Exception {
        GroupDefinition group =
                (driver, tasks) -> Scripted.rootless(driver.newCommunicationGroup(Scripted.Everyone.class, tasks, 2));
        // A result that only the dead member had is computed again without it.
        CountDownLatch haveTwoSums = new CountDownLatch(5);
        Job job = job(5, group, task -> {
            List<String> sums = new ArrayList<>();
            for (int i = 0; i < 4; i++) {
                if (i == 2) {
                    haveTwoSums.countDown();
                }
                if (i == 2 && task.mark().equals("0")) {
                    assertThat(haveTwoSums.await(60, TimeUnit.SECONDS)).isTrue();
                    throw new IllegalStateException("on purpose");
                }
                sums.add(sorted(task.group().<String>allReduce(AllSum.class).apply(task.mark())));
            }
            return sums;
        });
        assertThat(results(finish(job)).values()).hasSize(4).containsOnly("[01234, 01234, 1234, 1234]");
    }

    @Test
    void theMastersFailureStartsEveryTaskAgain() throws Exception {
        Job job = job(
                2,
                master -> {
                    String first = round(master.group(), "go");
                    if (master.info.attempt() < 4) {
                        throw new IllegalStateException("on purpose");
                    }
                    return first + round(master.group(), "stop");
                },
                HealingTest::obey);
        assertThat(results(finish(job)).values()).containsExactly("0101", "4", "4");
    }

    private static String round(ElasticGroup group, String order) throws Exception {
        group.<String>broadcastSender(Spread.class).send(order);
        String sum = group.<String>reduceReceiver(Sum.class).reduce();
        return sum == null ? null : sorted(sum);
    }

    /** Told to fail, the inner node above the others does. Returns the attempt. */
    private static Object obey(Scripted slave) throws Exception {
        String order;
        do {
            order = slave.group().<String>broadcastReceiver(Spread.class).receive();
            if (order.equals("fail") && slave.mark().equals("0")) {
                throw new IllegalStateException("on purpose");
            }
            String value = order.equals("scatter")
                    ? slave.group()
                            .<String>scatterReceiver(Pieces.class)
                            .receive()
                            .get(0)
                    : slave.mark();
            slave.group().<String>reduceSender(Sum.class).send(value);
        } while (!order.equals("stop"));
        return slave.info.attempt();
    }

    private static String sorted(String marks) {
        return Stream.of(marks.split("")).sorted().collect(Collectors.joining());
    }
}
