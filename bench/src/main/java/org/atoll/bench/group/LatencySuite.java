package org.atoll.bench.group;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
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
import org.atoll.bench.TurnSocket;
import org.atoll.bench.Turns;

/** Four hosts whose links have latency, beside Gloo. Each time is also given in round trips, as measured. */
public final class LatencySuite implements Suite {
    private static final int MEGABITS = 400;
    private static final int HOSTS = 4;
    private static final List<Integer> ROUND_TRIP_MILLIS = List.of(1, 20);
    private static final int PROBES = 25;
    private static final int WARM_UP_SAMPLES = 250;

    private static final Case FIRST = new Case(LatencyTask.FIRST, Double.BYTES, 1, 0, 1);
    private static final Case SHORT = new Case("allreduce", Double.BYTES, 4, 0, 1);
    private static final Case LONG = new Case("allreduce", 8 << 20, 1, 0, 1);

    /** Broadcasts in a row would overlap, so a sample is one call. */
    private static final Case BROADCAST = new Case("broadcast", Double.BYTES, 1, 0, 1);

    private static final List<Case> WITH_PEER =
            List.of(SHORT, BROADCAST, LONG, LONG.of("broadcast"), new Case("allreduce", 256 << 10, 1, 0, 1));

    private static final List<Case> ATOLL_ONLY =
            List.of(SHORT.of(LatencyTask.SUMS), SHORT.of(LatencyTask.EXCHANGE), SHORT.of(LatencyTask.STEP));

    private static final List<Case> WARM =
            List.of(SHORT, BROADCAST, SHORT.of(LatencyTask.SUMS), SHORT.of(LatencyTask.STEP));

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
            String warmPrefix = prefix + "warm, ";
            List<Case> cases = selection.cases(prefix, all);
            // A warm-up on the slower links would take minutes.
            List<Case> warm = selection.cases(warmPrefix, millis == 1 ? WARM : List.of());
            if (cases.isEmpty() && warm.isEmpty()) {
                continue;
            }
            Network network = new Network.Delayed(hosts, Duration.ofMillis(millis), runner.compile("delay", "g++"));
            Collectives job = new Collectives(runner, network, HOSTS);
            double roundTrip = measureRoundTrip(runner, network);
            try (Residents residents = new Residents(runner)) {
                List<Resident> builds = residents.start(selection.builds().stream()
                        .map(build -> atoll(job, build))
                        .toList());
                List<Resident> peers = residents.start(selection.peers() ? job.gloo() : List.of());
                residents.awaitIdle();
                Contest contest = new Contest(builds, peers, roundTrip, selection.rounds(), results);
                contest.measure(prefix, cases);
                for (Resident build : builds) {
                    build.warmUp(warm.stream()
                            .map(work -> work.sampled(0, WARM_UP_SAMPLES))
                            .toList());
                }
                contest.measure(warmPrefix, warm);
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

    private record Contest(List<Resident> builds, List<Resident> peers, double roundTrip, int rounds, Results results) {
        void measure(String prefix, List<Case> cases) throws IOException {
            for (Case work : cases) {
                String row = prefix + work.label();
                results.roundTrip(row, roundTrip);
                if (work.equals(FIRST)) {
                    for (Resident build : builds) {
                        results.add(
                                row, build.program().column(), build.program().setting(), build.time(work));
                    }
                } else {
                    Stream<Resident> others = WITH_PEER.contains(work) ? peers.stream() : Stream.empty();
                    List<Turns.Contender> contenders = Stream.concat(builds.stream(), others)
                            .filter(each -> !Collectives.repeatsAnother(each.program(), work))
                            .map(each -> each.contender(List.of(row), work))
                            .toList();
                    Turns.take(contenders, rounds, results);
                }
            }
        }
    }
}
