package org.atoll.it.recovery;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.atoll.driver.JobEvent.DriverRunning;
import org.atoll.driver.JobEvent.Iteration;
import org.atoll.driver.JobEvent.TaskFailed;
import org.atoll.driver.JobEvent.TaskRunning;
import org.atoll.driver.JobEvent.ViewChanged;
import org.atoll.driver.internal.folder.JobFolder;
import org.atoll.driver.internal.monitoring.rpc.DriverClient;
import org.atoll.it.harness.Atoll;
import org.atoll.it.harness.Run;
import org.atoll.tasks.JobInfo;

/** Disturbs a running job again and again, and checks that its driver and one worker that is spared do not grow. */
final class Soak {
    static final long SEED = Long.getLong("atoll.seed", 1);
    static final int HEARTBEAT_TIMEOUT_SECONDS = 6;
    static final int SETTLED_WORKERS = 3;
    static final String VETERAN = "SlaveTask-0";
    private static final String DRIVER = "the driver";
    private static final int MAX_WORKERS = 5;

    final Random random = new Random(SEED);
    private final Atoll atoll;
    private final Run run;
    private final boolean hasVeteran;
    private final Map<String, Integer> faultCounts = new TreeMap<>();
    private final List<Long> recoveryMillis = new ArrayList<>();
    private Map<String, Usage> early = Map.of();
    private Map<String, Usage> late = Map.of();

    /** Injects one fault, and returns what to count it as. */
    interface Fault {
        String inject() throws IOException, InterruptedException;
    }

    private record Usage(long threads, long descriptors, LiveHeap heap) {
        long liveKib() {
            return heap.bytes() >> 10;
        }

        @Override
        public String toString() {
            return threads + " threads, " + descriptors + " descriptors, " + liveKib() + " KiB";
        }
    }

    Soak(Atoll atoll, Run run) {
        this(atoll, run, true);
    }

    private Soak(Atoll atoll, Run run, boolean hasVeteran) {
        this.atoll = atoll;
        this.run = run;
        this.hasVeteran = hasVeteran;
    }

    /** Returns a soak in which no worker is spared, so that only the driver is measured. */
    static Soak withoutVeteran(Atoll atoll, Run run) {
        return new Soak(atoll, run, false);
    }

    /** Pools and caches fill during the first quarter, so growth is measured from there. */
    void disturb(int faults, Fault fault) throws IOException, InterruptedException {
        // A loss before the first step has finished starts every task again, and then no worker is left to measure.
        run.awaitEvent(Iteration.class, each -> each.iteration() >= 2);
        repeat(faults / 4, fault);
        early = measure();
        repeat(faults - faults / 4, fault);
        late = measure();
    }

    /** A leak of one thread or descriptor in ten faults shows. The driver keeps a record of each attempt, by design. */
    void assertSteady() {
        late.forEach((process, usage) -> {
            Usage before = early.get(process);
            assertThat(usage.threads()).as("threads of %s", process).isLessThanOrEqualTo(before.threads() + 8);
            assertThat(usage.descriptors())
                    .as("descriptors of %s", process)
                    .isLessThanOrEqualTo(before.descriptors() + 8);
            assertThat(usage.liveKib()).as("live KiB of %s", process).isLessThanOrEqualTo(before.liveKib() + 1024);
        });
    }

    @Override
    public String toString() {
        return "Seed " + SEED + ": " + faultCounts + ", "
                + run.events(TaskFailed.class).size() + " failed attempts"
                + "\nAfter a quarter: " + early + "\nAt the end: " + late + "\nThe driver's heap has grown by "
                + late.get(DRIVER).heap().growthSince(early.get(DRIVER).heap())
                + (recoveryMillis.isEmpty() ? "" : recoveryTimes());
    }

    private String recoveryTimes() {
        List<Long> sorted = recoveryMillis.stream().sorted().toList();
        return "\nFrom a kill to the next iteration: median " + sorted.get(sorted.size() / 2) + " ms, longest "
                + sorted.get(sorted.size() - 1) + " ms, of " + sorted.size();
    }

    String resize() throws IOException {
        scale(2 + random.nextInt(MAX_WORKERS - 1));
        return "resizes";
    }

    String stopBriefly() throws IOException, InterruptedException {
        stop(awaitMember(any -> true), random.nextInt(1000));
        return "short stops";
    }

    /** The task wakes up at about the time of its eviction. */
    String stopForLong(TaskRunning task) throws IOException, InterruptedException {
        stop(task, HEARTBEAT_TIMEOUT_SECONDS * 1000 - 500 + random.nextInt(1000));
        return "long stops";
    }

    /** Kills a task, and times the recovery. */
    void killTimed(TaskRunning task) throws IOException, InterruptedException {
        awaitIterationAfter(System.currentTimeMillis());
        long killTime = System.currentTimeMillis();
        if (lastView().members().contains(task.task()) && signal(task, "KILL")) {
            long viewTime = run.awaitEvent(
                            ViewChanged.class,
                            view -> view.time() >= killTime && !view.members().contains(task.task()))
                    .time();
            recoveryMillis.add(awaitIterationAfter(viewTime).time() - killTime);
        }
    }

    private void stop(TaskRunning task, int millis) throws IOException, InterruptedException {
        signal(task, "STOP");
        Thread.sleep(millis);
        signal(task, "CONT");
    }

    private void repeat(int faults, Fault fault) throws IOException, InterruptedException {
        for (int done = 0; done < faults; done++) {
            Thread.sleep(random.nextInt(300));
            faultCounts.merge(fault.inject(), 1, Integer::sum);
            // One time in four, the next fault comes during the recovery from this one.
            if (random.nextInt(4) > 0) {
                awaitIterationAfter(System.currentTimeMillis());
            }
        }
    }

    private Map<String, Usage> measure() throws IOException, InterruptedException {
        scale(SETTLED_WORKERS);
        // The last fault may not yet have reached the view.
        Thread.sleep(3000);
        run.awaitThat(
                "a settled job",
                () -> lastView().members().stream()
                                .filter(task -> !task.equals(JobInfo.MASTER))
                                .count()
                        == SETTLED_WORKERS);
        awaitIterationAfter(System.currentTimeMillis() + 2000);
        Map<String, Usage> usages = new TreeMap<>();
        usages.put(DRIVER, usage(run.events(DriverRunning.class).get(0).pid()));
        if (hasVeteran) {
            usages.put(VETERAN, usage(run.awaitTask(VETERAN, 1).pid()));
        }
        return usages;
    }

    private Usage usage(long pid) throws IOException {
        LiveHeap heap = LiveHeap.of(atoll, pid);
        return new Usage(count("/proc/" + pid + "/task"), count("/proc/" + pid + "/fd"), heap);
    }

    private static long count(String folder) throws IOException {
        try (Stream<Path> entries = Files.list(Path.of(folder))) {
            return entries.count();
        }
    }

    void scale(int workers) throws IOException {
        JobFolder folder = JobFolder.open(run.jobFolder());
        new DriverClient(folder.secret(), () -> folder.driverAddress().map(JobFolder.DriverAddress::clientPort))
                .scale(workers);
    }

    /** Picks a member of the latest view whose process still runs. */
    TaskRunning awaitMember(Predicate<String> eligible) {
        return run.awaitValue("a member to disturb", () -> {
            Map<String, TaskRunning> latest = new TreeMap<>();
            run.events(TaskRunning.class).forEach(task -> latest.put(task.task(), task));
            latest.keySet().retainAll(lastView().members());
            List<TaskRunning> members = latest.values().stream()
                    .filter(task -> eligible.test(task.task()) && isEvaluator(task))
                    .toList();
            return members.isEmpty() ? Optional.empty() : Optional.of(members.get(random.nextInt(members.size())));
        });
    }

    private boolean isEvaluator(TaskRunning task) {
        long driver = run.events(DriverRunning.class).get(0).pid();
        return ProcessHandle.of(task.pid())
                .filter(Run::isRunning)
                .flatMap(ProcessHandle::parent)
                .filter(parent -> parent.pid() == driver)
                .isPresent();
    }

    /** Returns whether the process was still there: the driver may have ended it a moment ago. */
    boolean signal(TaskRunning task, String signal) throws IOException, InterruptedException {
        return isEvaluator(task)
                && new ProcessBuilder("sh", "-c", "kill -s " + signal + " " + task.pid())
                                .start()
                                .waitFor()
                        == 0;
    }

    private ViewChanged lastView() {
        List<ViewChanged> views = run.events(ViewChanged.class);
        return views.get(views.size() - 1);
    }

    Iteration awaitIterationAfter(long time) {
        return run.awaitEvent(Iteration.class, event -> event.time() > time);
    }
}
