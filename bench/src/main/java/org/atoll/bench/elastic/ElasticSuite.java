package org.atoll.bench.elastic;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.atoll.bench.Build;
import org.atoll.bench.Case;
import org.atoll.bench.Cases;
import org.atoll.bench.Mpi;
import org.atoll.bench.Network;
import org.atoll.bench.ProcessRunner;
import org.atoll.bench.Results;
import org.atoll.bench.Selection;
import org.atoll.bench.Suite;
import org.atoll.bench.Timing;

/** What {@code Elastic} adds to a step, and how soon it recovers from a kill beside Open MPI's revoke and shrink. */
public final class ElasticSuite implements Suite {
    private static final int TASKS = 4;
    private static final int KILLS = 3;
    private static final int BYTES = 16 << 20;

    @Override
    public String name() {
        return "elastic";
    }

    @Override
    public String title() {
        return "Elastic";
    }

    @Override
    public int defaultRounds() {
        return 1;
    }

    @Override
    public void run(ProcessRunner runner, Selection selection, Results results)
            throws IOException, InterruptedException {
        Round round = new Round(runner, selection, results);
        for (String transport : List.of("shm", "tcp")) {
            round.steps(transport, new Network.Loopback(transport), new Case("elastic", BYTES, 100, 0, 1), 2);
            for (int kill = 0; kill < KILLS; kill++) {
                round.kill(transport);
            }
        }
        Network hosts = new Network.Hosts(400, IntStream.range(0, TASKS).boxed().toList());
        round.steps("slow links", hosts, new Case("elastic", BYTES, 1, 1, 3), 1);
    }

    private record Round(ProcessRunner runner, Selection selection, Results results) {
        /** The two loops take turns in one job. A sample on loopback spans several batches, and so their copies. */
        void steps(String where, Network network, Case elastic, int turns) throws IOException, InterruptedException {
            String row = where + ", a step of 16 MiB";
            if (!selection.includes(row)) {
                return;
            }
            List<Case> pair = List.of(elastic.of(StepsTask.PLAIN), elastic);
            List<Case> cases = Collections.nCopies(turns, pair).stream()
                    .flatMap(List::stream)
                    .toList();
            List<String> lines = result(network.job(
                            runner,
                            atoll(),
                            job(StepsTask.class, "--set=" + Cases.class.getName() + "=" + Case.join(cases))))
                    .lines()
                    .toList();
            // Earlier turns only warm up the compiler.
            Timing.parse(String.join("\n", lines.subList(2 * turns - 2, 2 * turns)), pair)
                    .forEach((loop, millis) ->
                            results.add(row, loop.equals(elastic) ? Results.ATOLL : "Plain loop", "default", millis));
        }

        void kill(String transport) throws IOException, InterruptedException {
            String row = transport + ", from a kill to the next step";
            if (!selection.includes(row)) {
                return;
            }
            String millis =
                    result(runner.run(runner.command(atoll(), job(KillTask.class, "--transport=" + transport))));
            results.add(row, Results.ATOLL, "default", Double.parseDouble(millis));
            // Debian's 4.1 has no fault tolerance.
            Optional<Mpi> mpi = Mpi.find(Mpi.Kind.OPEN_MPI_5);
            if (selection.peers() && mpi.isPresent()) {
                for (int yields = 0; yields <= 1; yields++) {
                    String setting = "--mca mpi_yield_when_idle " + yields;
                    try {
                        results.add(row, "Open MPI", setting, ulfm(mpi.get(), transport, setting));
                    } catch (IOException e) {
                        // Now and then it drops a live rank, or hangs.
                        System.err.println(e.getMessage());
                        results.note("A run of Open MPI failed, and is left out: " + transport + ", " + setting + ".");
                    }
                }
            } else if (selection.peers()) {
                System.err.println("Set " + Mpi.Kind.OPEN_MPI_5 + " to compare with Open MPI; see bench/README.md");
            }
        }

        private double ulfm(Mpi mpi, String transport, String setting) throws IOException, InterruptedException {
            Path program = mpi.compile(runner, "ulfm");
            String options = setting + " --with-ft ulfm --allow-run-as-root --map-by :oversubscribe -n " + TASKS
                    + " --mca async_mpi_finalize 1" + " --mca pml ob1 --mca btl_tcp_if_include lo --mca btl self,"
                    + (transport.equals("tcp") ? "tcp" : "sm");
            List<Object> words = new ArrayList<>(List.of(mpi.launcher()));
            words.addAll(List.of(options.split(" ", -1)));
            words.addAll(List.of(program, KillTask.STEPS));
            return Double.parseDouble(
                    runner.run(words, Map.of(), Duration.ofSeconds(5)).output());
        }

        private Build atoll() {
            return new Build(Results.ATOLL, runner.atollJar());
        }

        private Object[] job(Class<?> task, String option) {
            return new Object[] {
                "run", "--json", "--jar=" + runner.benchJar(), "--task=" + task.getName(), "--workers=" + TASKS, option
            };
        }

        private static String result(ProcessRunner.Finished job) throws IOException {
            return job.json().path("results").path("SlaveTask-0").asText();
        }
    }
}
