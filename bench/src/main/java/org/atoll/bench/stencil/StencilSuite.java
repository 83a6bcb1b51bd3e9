package org.atoll.bench.stencil;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.ToLongFunction;
import org.atoll.bench.Build;
import org.atoll.bench.Mpi;
import org.atoll.bench.Network;
import org.atoll.bench.ProcessRunner;
import org.atoll.bench.Results;
import org.atoll.bench.Selection;
import org.atoll.bench.Suite;
import org.atoll.bench.group.MpiSetting;

/** What {@code Partitions} cost a heat stencil in time and memory, beside a plain loop and beside Open MPI. */
public final class StencilSuite implements Suite {
    private static final int TASKS = 2;

    private enum Program {
        PLAIN("Plain loop"),
        PARTITIONS(Results.ATOLL),
        MPI("Open MPI");

        final String column;

        Program(String column) {
            this.column = column;
        }
    }

    private record Row(String transport, PlateSize size) {
        String name() {
            return transport + ", a step of " + size.width + " by " + size.height + " cells";
        }

        long shareBytes() {
            return size.bytes() / TASKS;
        }
    }

    @Override
    public String name() {
        return "stencil";
    }

    @Override
    public String title() {
        return "A stencil on partitions";
    }

    @Override
    public int defaultRounds() {
        return 1;
    }

    @Override
    public boolean takesTurns() {
        return true;
    }

    @Override
    public void run(ProcessRunner runner, Selection selection, Results results)
            throws IOException, InterruptedException {
        List<Program> order = new ArrayList<>(List.of(Program.values()));
        if (!selection.peers()) {
            order.remove(Program.MPI);
        }
        for (PlateSize size : PlateSize.values()) {
            for (String transport : List.of("shm", "tcp")) {
                Row row = new Row(transport, size);
                if (selection.includes(row.name())) {
                    measure(runner, row, order, selection.rounds(), results);
                }
            }
        }
    }

    private static void measure(ProcessRunner runner, Row row, List<Program> order, int rounds, Results results)
            throws IOException, InterruptedException {
        Map<Program, List<Report>> reports = new EnumMap<>(Program.class);
        for (int round = 0; round < rounds; round++) {
            for (Program program : order) {
                Report report = runOnce(runner, program, row);
                reports.computeIfAbsent(program, key -> new ArrayList<>()).add(report);
                results.add(row.name(), program.column, "default", report.nanos() / 1e6 / row.size.timedSteps);
            }
            Collections.reverse(order);
        }
        check(reports);
        results.note(memory(row, reports));
    }

    private static void check(Map<Program, List<Report>> reports) {
        List<Report> all = reports.values().stream().flatMap(List::stream).toList();
        if (all.stream().anyMatch(report -> report.checksum() != all.get(0).checksum())) {
            throw new IllegalStateException("The programs' plates differ: " + reports);
        }
        if (all.stream().allMatch(report -> report.copyBytes() == 0)) {
            throw new IllegalStateException("No worker had a file of copies open: " + reports);
        }
    }

    private static String memory(Row row, Map<Program, List<Report>> reports) {
        StringBuilder text = new StringBuilder(
                "With " + row.transport + " and a worker's share of " + (row.shareBytes() >> 20) + " MiB:");
        reports.forEach((program, runs) -> {
            text.append(" " + program.column + " has a peak resident size of " + largest(row, runs, Report::peakBytes));
            if (program == Program.PARTITIONS) {
                text.append(", and a file of copies of " + largest(row, runs, Report::copyBytes));
            }
            text.append('.');
        });
        return text.toString();
    }

    private static String largest(Row row, List<Report> runs, ToLongFunction<Report> figure) {
        long bytes = runs.stream().mapToLong(figure).max().orElseThrow();
        return String.format(Locale.ROOT, "%d MiB (%.1f shares)", bytes >> 20, (double) bytes / row.shareBytes());
    }

    private static Report runOnce(ProcessRunner runner, Program program, Row row)
            throws IOException, InterruptedException {
        return Report.parse(
                switch (program) {
                    case PLAIN -> atoll(runner, PlainTask.class, row);
                    case PARTITIONS -> atoll(runner, PartitionsTask.class, row);
                    case MPI -> openMpi(runner, row);
                });
    }

    private static String atoll(ProcessRunner runner, Class<?> task, Row row) throws IOException, InterruptedException {
        Object[] arguments = {
            "run",
            "--json",
            "--jar=" + runner.benchJar(),
            "--task=" + task.getName(),
            "--workers=" + TASKS,
            "--jvm-option=-D" + PlateSize.PROPERTY + "=" + row.size
        };
        return new Network.Loopback(row.transport)
                .job(runner, new Build(Results.ATOLL, runner.atollJar()), arguments)
                .json()
                .path("results")
                .path("SlaveTask-0")
                .asText();
    }

    private static String openMpi(ProcessRunner runner, Row row) throws IOException, InterruptedException {
        Mpi mpi = new Mpi(Mpi.Kind.DEBIAN_OPEN_MPI, null);
        // The other settings differ only in their collectives.
        MpiSetting setting =
                MpiSetting.all(mpi.kind(), row.transport.equals("tcp"), TASKS).get(0);
        List<Object> words = new ArrayList<>(List.of(mpi.launcher(), "-n", TASKS));
        words.addAll(setting.options());
        words.add(mpi.compile(runner, "stencil"));
        words.addAll(List.of(row.size.width, row.size.height, row.size.warmUpSteps, row.size.timedSteps));
        return runner.run(words, setting.environment(), Duration.ofMinutes(2)).output();
    }
}
