package org.atoll.bench.group;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.atoll.bench.Build;
import org.atoll.bench.Case;
import org.atoll.bench.Network;
import org.atoll.bench.ProcessRunner;
import org.atoll.bench.Resident;
import org.atoll.bench.Residents;
import org.atoll.bench.Results;
import org.atoll.bench.Selection;
import org.atoll.bench.Suite;
import org.atoll.bench.TurnSocket;
import org.atoll.bench.Turns;

/** Four hosts whose links have latency, beside Gloo. Each time is also given in round trips, as measured. */
public final class LatencySuite implements Suite {
    private static final int MEGABITS = 400;
    private static final int HOSTS = 4;
    private static final List<Integer> ROUND_TRIP_MILLIS = List.of(1, 20);
    private static final int PROBES = 25;

    private static final Case FIRST = new Case(LatencyTask.FIRST, Double.BYTES, 1, 0, 1);
    private static final Case SHORT = new Case("allreduce", Double.BYTES, 4, 0, 1);
    private static final Case LONG = new Case("allreduce", 8 << 20, 1, 0, 1);

    /** Broadcasts in a row would overlap, so a sample of those is one call. */
    private static final List<Case> WITH_PEER = List.of(
            SHORT,
            new Case("broadcast", Double.BYTES, 1, 0, 1),
            LONG,
            LONG.of("broadcast"),
            new Case("allreduce", 256 << 10, 1, 0, 1));

    private static final List<Case> ATOLL_ONLY =
            List.of(SHORT.of(LatencyTask.SUMS), SHORT.of(LatencyTask.EXCHANGE), SHORT.of(LatencyTask.STEP));

    @Override
    public String name() {
        return "latency";
    }

    @Override
    public String title() {
        return "Links with latency";
    }

    @Override
    public boolean takesTurns() {
        return true;
    }

    @Override
    public void run(ProcessRunner runner, Selection selection, Results results)
            throws IOException, InterruptedException {
        Network.Hosts hosts =
                new Network.Hosts(MEGABITS, IntStream.range(0, HOSTS).boxed().toList());
        List<Case> all = new ArrayList<>(List.of(FIRST));
        all.addAll(WITH_PEER);
        all.addAll(ATOLL_ONLY);
        for (int millis : ROUND_TRIP_MILLIS) {
            String prefix = millis + " ms, ";
            List<Case> cases = selection.cases(prefix, all);
            if (!cases.isEmpty()) {
                Network network = new Network.Delayed(hosts, Duration.ofMillis(millis), runner.compile("delay", "g++"));
                double roundTrip = measureRoundTrip(runner, network);
                compare(new Collectives(runner, network, HOSTS), prefix, cases, selection, results);
                cases.forEach(work -> results.roundTrip(prefix + work.label(), roundTrip));
            }
        }
    }

    private static double measureRoundTrip(ProcessRunner runner, Network network)
            throws IOException, InterruptedException {
        List<Object> words = new ArrayList<>(network.wrapper(runner));
        words.addAll(List.of(runner.compile("round-trip", "g++"), PROBES));
        return Results.median(List.of(runner.run(words)
                .output()
                .lines()
                .mapToDouble(Double::parseDouble)
                .toArray()));
    }

    private static void compare(Collectives job, String prefix, List<Case> cases, Selection selection, Results results)
            throws IOException, InterruptedException {
        try (Residents residents = new Residents(job.runner())) {
            List<Resident> builds = residents.start(
                    selection.builds().stream().map(build -> atoll(job, build)).toList());
            List<Resident> everyone = new ArrayList<>(builds);
            everyone.addAll(residents.start(selection.peers() ? job.gloo() : List.of()));
            residents.awaitIdle();
            for (Case work : cases) {
                String row = prefix + work.label();
                if (work.equals(FIRST)) {
                    for (Resident build : builds) {
                        results.add(
                                row, build.program().column(), build.program().setting(), build.time(work));
                    }
                } else {
                    List<Turns.Contender> contenders = (WITH_PEER.contains(work) ? everyone : builds)
                            .stream()
                                    .filter(each -> !Collectives.repeatsAnother(each.program(), work))
                                    .map(each -> each.contender(List.of(row), work))
                                    .toList();
                    Turns.take(contenders, selection.rounds(), results);
                }
            }
        }
    }

    private static Resident.Program atoll(Collectives job, Build build) {
        return new Resident.Program(build.name(), "default", HOSTS, Map.of(), socket -> command(job, build, socket));
    }

    private static List<Object> command(Collectives job, Build build, Path socket) {
        return job.network()
                .command(
                        job.runner(),
                        build,
                        "run",
                        "--jar=" + job.runner().benchJar(),
                        "--task=" + LatencyTask.class.getName(),
                        "--workers=" + HOSTS,
                        TurnSocket.option(socket));
    }
}
