package org.atoll.bench.group;

import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.atoll.bench.Build;
import org.atoll.bench.Case;
import org.atoll.bench.Network;
import org.atoll.bench.ProcessRunner;
import org.atoll.bench.Resident;
import org.atoll.bench.Residents;
import org.atoll.bench.Results;
import org.atoll.bench.Selection;
import org.atoll.bench.Suite;
import org.atoll.bench.Turns;

/** What TLS costs a warm collective: on slow links, and on loopback under each JDK in {@code ENCRYPTION_JDKS}. */
public final class EncryptionSuite implements Suite {
    private static final String PLAIN = "--encrypt never";
    private static final int MEGABITS = 400;
    private static final int HOSTS = 4;
    private static final Case LARGE = new Case("allreduce", 16 << 20, 1, 0, 1);
    private static final Case SMALL = new Case("allreduce", 8, 100, 0, 1);

    /** On loopback the compiler takes a core from the tasks, until it has done the code around a record. */
    private static final int LOOPBACK_WARM_UP_SAMPLES = 100;

    private static final int HOSTS_WARM_UP_SAMPLES = 20;

    @Override
    public String name() {
        return "encryption";
    }

    @Override
    public String title() {
        return "Encryption";
    }

    @Override
    public int defaultRounds() {
        return 7;
    }

    @Override
    public boolean takesTurns() {
        return true;
    }

    @Override
    public void run(ProcessRunner runner, Selection selection, Results results)
            throws IOException, InterruptedException {
        Network hosts =
                new Network.Hosts(MEGABITS, IntStream.range(0, HOSTS).boxed().toList());
        compare(
                new Collectives(runner, hosts, HOSTS),
                HOSTS + " hosts at " + MEGABITS + " Mbit/s, ",
                selection,
                results,
                List.of(LARGE, LARGE.of("broadcast")),
                HOSTS_WARM_UP_SAMPLES);
        String jdks = Objects.requireNonNullElse(System.getenv("ENCRYPTION_JDKS"), System.getProperty("java.home"));
        for (String jdk : jdks.split(File.pathSeparator, -1)) {
            compare(
                    new Collectives(runner, new Network.Loopback("tcp"), 2),
                    "2 tasks on loopback, " + Path.of(jdk).getFileName() + ", ",
                    selection,
                    results,
                    List.of(SMALL, LARGE),
                    LOOPBACK_WARM_UP_SAMPLES,
                    "--java-home=" + jdk);
        }
    }

    private static void compare(
            Collectives job,
            String prefix,
            Selection selection,
            Results results,
            List<Case> all,
            int warmUps,
            String... options)
            throws IOException, InterruptedException {
        List<Case> cases = selection.cases(prefix, all);
        if (cases.isEmpty()) {
            return;
        }
        List<Resident.Program> programs = new ArrayList<>();
        for (String column : List.of(Results.ATOLL, PLAIN)) {
            String[] words = Stream.concat(
                            Stream.of(options),
                            Stream.of(column.equals(PLAIN) ? "--encrypt=never" : "--encrypt=always"))
                    .toArray(String[]::new);
            programs.add(job.atoll(new Build(column, job.runner().atollJar()), words));
        }
        try (Residents residents = new Residents(job.runner())) {
            List<Resident> started = residents.start(programs);
            for (Resident each : started) {
                each.warmUp(cases.stream().map(work -> work.sampled(0, warmUps)).toList());
            }
            for (Case work : cases) {
                List<Turns.Contender> contenders = started.stream()
                        .map(each -> each.contender(List.of(prefix + work.label()), work))
                        .toList();
                Turns.take(contenders, selection.rounds(), results);
            }
        }
    }
}
