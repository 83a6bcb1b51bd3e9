package org.atoll.bench.links;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.IntUnaryOperator;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.atoll.bench.Build;
import org.atoll.bench.Case;
import org.atoll.bench.Cases;
import org.atoll.bench.Network;
import org.atoll.bench.ProcessRunner;
import org.atoll.bench.Resident;
import org.atoll.bench.Residents;
import org.atoll.bench.Results;
import org.atoll.bench.Selection;
import org.atoll.bench.Suite;
import org.atoll.bench.Timing;
import org.atoll.bench.Turns;
import org.atoll.bench.group.Collectives;
import org.atoll.bench.training.Generator;

/** Eight tasks on hosts whose links are the bottleneck, beside the least time that the links allow, and Gloo. */
public final class LinksSuite implements Suite {
    private static final int MEGABITS = 400;
    private static final int TASKS = 8;
    private static final int BYTES = 16 << 20;
    private static final int DIMENSIONS = BYTES / Double.BYTES;
    private static final int FIRST_CALLS = 5;

    /** The JVM compiles the code around a TLS record after 20,000 of them, and a call has about a thousand each way. */
    private static final int WARM_UP_CALLS = 20;

    /** An iteration is timed from the one before, so the first has no time. */
    private static final int LAST_EARLY_ITERATION = 1 + FIRST_CALLS;

    /** The fit of the generated rows has converged after this many. */
    private static final int ITERATIONS = 10;

    private static final String EARLY = ", 2 to " + LAST_EARLY_ITERATION;
    private static final String WARM = ", warm";
    private static final int OVERLAP_SAMPLES = 3;

    private static final Network.Hosts SEPARATE = hosts(rank -> rank);
    private static final Case ALLREDUCE = new Case("allreduce", BYTES, 1, 0, 1);

    @Override
    public String name() {
        return "links";
    }

    @Override
    public String title() {
        return "Slow links";
    }

    /** Only at the collectives. The other rows are one job each: the links set the times, so they vary little. */
    @Override
    public boolean takesTurns() {
        return true;
    }

    @Override
    public void run(ProcessRunner runner, Selection selection, Results results)
            throws IOException, InterruptedException {
        Round round = new Round(runner, selection, results);
        round.group("8 hosts, ", SEPARATE, List.of(ALLREDUCE.of("broadcast"), ALLREDUCE.of("reduce"), ALLREDUCE));
        round.group("2 hosts, ranks in blocks, ", hosts(rank -> rank / (TASKS / 2)), List.of(ALLREDUCE));
        round.group("2 hosts, ranks alternating, ", hosts(rank -> rank % 2), List.of(ALLREDUCE));
        round.overlap();
        round.broadcastCommand();
        round.bgd();
    }

    private static Network.Hosts hosts(IntUnaryOperator hostOfRank) {
        return new Network.Hosts(
                MEGABITS, IntStream.range(0, TASKS).map(hostOfRank).boxed().toList());
    }

    private record Round(ProcessRunner runner, Selection selection, Results results) {
        /** Each operation has a new job, so that its first calls are the job's first. */
        void group(String prefix, Network.Hosts hosts, List<Case> cases) throws IOException, InterruptedException {
            Collectives collectives = new Collectives(runner, hosts, TASKS);
            for (Case work : cases) {
                String first = prefix + work.label() + ", first " + FIRST_CALLS + " calls";
                String warm = prefix + work.label() + WARM;
                if (!selection.includes(first) && !selection.includes(warm)) {
                    continue;
                }
                // Among h hosts, an allreduce sends each element 2(h - 1) times at least, and there are h links.
                double crossings = work.equals(ALLREDUCE) ? 2.0 * (hosts.count() - 1) / hosts.count() : 1;
                double limit = crossings * hosts.transferMillis(BYTES);
                try (Residents residents = new Residents(runner)) {
                    List<Resident> started = new ArrayList<>();
                    for (Build build : selection.builds()) {
                        Resident job = residents
                                .start(List.of(collectives.atoll(build)))
                                .get(0);
                        addFirst(first, build, job.time(work.sampled(0, FIRST_CALLS)));
                        job.warmUp(selection.includes(warm) ? List.of(work.sampled(0, WARM_UP_CALLS)) : List.of());
                        started.add(job);
                    }
                    results.limit(first, limit);
                    if (selection.includes(warm)) {
                        started.addAll(residents.start(peers(collectives, work)));
                        residents.awaitIdle();
                        List<Turns.Contender> contenders = started.stream()
                                .map(each -> each.contender(List.of(warm), work))
                                .toList();
                        Turns.take(contenders, selection.rounds(), results);
                        results.limit(warm, limit);
                    }
                }
            }
        }

        private List<Resident.Program> peers(Collectives collectives, Case work)
                throws IOException, InterruptedException {
            List<Resident.Program> all = selection.peers() ? collectives.gloo() : List.of();
            return all.stream()
                    .filter(each -> !Collectives.repeatsAnother(each, work))
                    .toList();
        }

        /** The table's median would hide the slowest, so a note has them all. */
        private void addFirst(String row, Build build, double[] millis) {
            results.add(row, build.name(), "default", millis);
            String each = DoubleStream.of(millis)
                    .mapToObj(time -> Long.toString(Math.round(time)))
                    .collect(Collectors.joining(", "));
            results.note(row + ": " + build.name() + " took " + each + " ms.");
        }

        /** The time that is hidden is what the allreduce and the other work take less together than apart. */
        void overlap() throws IOException, InterruptedException {
            String prefix = "8 hosts, overlap, ";
            List<String> works = List.of(OverlapTask.COMPUTATION, OverlapTask.SLEEP);
            List<Case> cases = Stream.concat(
                            Stream.of(OverlapTask.BLOCKING, OverlapTask.ASYNC),
                            works.stream().flatMap(work -> Stream.of(work, work + OverlapTask.OVERLAPPED)))
                    .map(ALLREDUCE.sampled(0, OVERLAP_SAMPLES)::of)
                    .toList();
            if (selection.cases(prefix, cases).isEmpty()) {
                return;
            }
            // A baseline may have no async calls.
            Build build = new Build(Results.ATOLL, runner.atollJar());
            String report = SEPARATE.job(
                            runner,
                            build,
                            "run",
                            "--json",
                            "--jar=" + runner.benchJar(),
                            "--task=" + OverlapTask.class.getName(),
                            "--workers=" + TASKS,
                            "--set=" + Cases.class.getName() + "=" + Case.join(cases))
                    .json()
                    .path("results")
                    .path("SlaveTask-0")
                    .asText();
            Map<Case, double[]> millis = Timing.parse(report, cases);
            results.addAll(prefix, build.name(), "default", millis);
            ToDoubleFunction<String> median =
                    operation -> Results.median(List.of(millis.get(cases.get(0).of(operation))));
            for (String work : works) {
                double added = median.applyAsDouble(work + OverlapTask.OVERLAPPED) - median.applyAsDouble(work);
                long hidden = Math.round(100 * (1 - added / median.applyAsDouble(OverlapTask.BLOCKING)));
                results.note(
                        "An async allreduce hides " + hidden + "% of a blocking one's time behind a " + work + ".");
            }
        }

        /** Each slave checks every weight, and the job fails if one is wrong. */
        void broadcastCommand() throws IOException, InterruptedException {
            String row = "8 hosts, a round of `atoll broadcast --dim " + DIMENSIONS + "`";
            if (!includesIterations(row)) {
                return;
            }
            for (Build build : selection.builds()) {
                addIterations(row, build, Iterations.of(runner, SEPARATE, build, command("broadcast", TASKS - 1)));
            }
            limitIterations(row, SEPARATE.transferMillis(BYTES));
        }

        void bgd() throws IOException, InterruptedException {
            String row = "8 hosts, an iteration of `bgd` on " + DIMENSIONS + " features";
            if (!includesIterations(row)) {
                return;
            }
            // An iteration of gd sends a direction and then a model, and gets a gradient. Sparse rows need only part of
            // each, and may beat this limit, so it is set before there is a time to check against it.
            limitIterations(row, 3 * SEPARATE.transferMillis(BYTES));
            Path input = runner.scratch().resolve("links-rows");
            Generator.sparse(input, 20_000, DIMENSIONS, 60);
            String[] options = {"--input=" + input, "--optimizer=gd", "--eps=0", "--memory=2048"};
            for (Build build : selection.builds()) {
                List<String> expected = Iterations.of(
                                runner, new Network.Loopback("auto"), build, command("bgd", 1, options))
                        .objectives();
                Iterations iterations = Iterations.of(runner, SEPARATE, build, command("bgd", TASKS - 1, options));
                if (!iterations.objectives().equals(expected)) {
                    throw new IllegalStateException(
                            build.name() + "'s objectives are " + iterations.objectives() + ", not " + expected);
                }
                addIterations(row, build, iterations);
            }
        }

        private boolean includesIterations(String row) {
            return selection.includes(row + EARLY) || selection.includes(row + WARM);
        }

        private void addIterations(String row, Build build, Iterations iterations) {
            addFirst(row + EARLY, build, iterations.millis(1, LAST_EARLY_ITERATION));
            results.add(row + WARM, build.name(), "default", iterations.millis(LAST_EARLY_ITERATION, ITERATIONS));
        }

        private void limitIterations(String row, double millis) {
            results.limit(row + EARLY, millis);
            results.limit(row + WARM, millis);
        }

        private static List<Object> command(String name, int slaves, String... options) {
            List<Object> words = new ArrayList<>(
                    List.of(name, "--workers=" + slaves, "--dim=" + DIMENSIONS, "--iterations=" + ITERATIONS));
            words.addAll(List.of(options));
            return words;
        }
    }
}
