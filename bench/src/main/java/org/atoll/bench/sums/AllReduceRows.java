package org.atoll.bench.sums;

import static org.atoll.bench.sums.AllReduceTask.BOUNDED;
import static org.atoll.bench.sums.AllReduceTask.BYTES;
import static org.atoll.bench.sums.AllReduceTask.DENSE;
import static org.atoll.bench.sums.AllReduceTask.PLAIN;
import static org.atoll.bench.sums.AllReduceTask.SPARSE;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.atoll.bench.Build;
import org.atoll.bench.Case;
import org.atoll.bench.Network;
import org.atoll.bench.ProcessRunner;
import org.atoll.bench.Resident;
import org.atoll.bench.Residents;
import org.atoll.bench.Results;
import org.atoll.bench.Selection;
import org.atoll.bench.TurnSocket;
import org.atoll.bench.Turns;

/** The allreduce of {@code Sums} beside that of as many doubles in the same job, for one transport and group size. */
record AllReduceRows(ProcessRunner runner, Selection selection, Results results, String transport, int tasks) {
    private static final int LONG_BYTES = Double.BYTES << 20;

    /** The counts of samples are those of a JVM's warm-up. */
    private static final List<Case> CASES = List.of(
            new Case(DENSE, Double.BYTES, 100, 0, 400),
            new Case(DENSE, 16 * Double.BYTES, 100, 0, 100),
            new Case(DENSE, LONG_BYTES, 1, 0, 4),
            new Case(DENSE + BOUNDED, LONG_BYTES, 1, 0, 4),
            new Case(SPARSE, LONG_BYTES, 1, 0, 4),
            new Case(SPARSE + BOUNDED, LONG_BYTES, 1, 0, 4));

    void run() throws IOException, InterruptedException {
        List<Case> cases =
                CASES.stream().filter(work -> selection.includes(row(work))).toList();
        if (cases.isEmpty()) {
            return;
        }
        try (Residents residents = new Residents(runner)) {
            List<Resident> builds = residents.start(
                    selection.builds().stream().map(this::program).toList());
            for (Resident build : builds) {
                build.warmUp(cases.stream()
                        .flatMap(work -> Stream.of(work, plain(work)))
                        .toList());
            }
            for (Case work : cases) {
                compare(builds, work);
            }
        }
    }

    private void compare(List<Resident> builds, Case work) throws IOException {
        List<String> rows = List.of(row(work));
        List<Turns.Contender> contenders = new ArrayList<>();
        for (Resident build : builds) {
            String name = build.program().column();
            contenders.add(build.contender(rows, work));
            if (name.equals(Results.ATOLL)) {
                Turns.Turn turn = build.contender(rows, plain(work)).turn();
                contenders.add(new Turns.Contender(rows, "`double[]`", "default", turn));
            }
            if (work.operation().startsWith(SPARSE)) {
                long bytes = (long) build.time(work.of(BYTES + work.operation()).sampled(0, 1))[0];
                results.note(row(work) + ": a member of " + name + " sends at most " + bytes + " bytes.");
            }
        }
        Turns.take(contenders, selection.rounds(), results);
    }

    private Resident.Program program(Build build) {
        return new Resident.Program(
                build.name(),
                "default",
                tasks,
                Map.of(),
                socket -> new Network.Loopback(transport)
                        .command(
                                runner,
                                build,
                                "run",
                                "--jar=" + runner.benchJar(),
                                "--task=" + AllReduceTask.class.getName(),
                                "--workers=" + tasks,
                                TurnSocket.option(socket)));
    }

    private static Case plain(Case work) {
        return work.of(PLAIN + work.operation());
    }

    private String row(Case work) {
        return "allreduce, " + transport + ", " + tasks + " tasks, "
                + (work.operation().startsWith(SPARSE) ? AllReduceTask.SPARSE_TERMS + " terms in " : "")
                + work.bytes() / Double.BYTES
                + (work.operation().endsWith(BOUNDED) ? " bounded sums" : " sums");
    }
}
