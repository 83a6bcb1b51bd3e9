package org.atoll.bench.sums;

import java.io.File;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import org.atoll.bench.Case;
import org.atoll.bench.ProcessRunner;
import org.atoll.bench.Results;
import org.atoll.bench.Selection;
import org.atoll.bench.Suite;
import org.atoll.bench.Timing;

/** Adding to {@code Sums}, and reducing them, beside the same on an array of doubles. */
public final class SumsSuite implements Suite {
    @Override
    public String name() {
        return "sums";
    }

    @Override
    public String title() {
        return "Sums";
    }

    @Override
    public int defaultRounds() {
        return 9;
    }

    @Override
    public boolean takesTurns() {
        return true;
    }

    @Override
    public void run(ProcessRunner runner, Selection selection, Results results)
            throws IOException, InterruptedException {
        additions(runner, selection, results);
        for (String transport : List.of("tcp", "shm")) {
            for (int tasks : List.of(2, 4)) {
                new AllReduceRows(runner, selection, results, transport, tasks).run();
            }
        }
    }

    /** Each row's passes take a fixed number of turns, and each counts as a run. */
    private static void additions(ProcessRunner runner, Selection selection, Results results)
            throws IOException, InterruptedException {
        for (String kind : List.of(Additions.BY_ROW, "by term", Additions.BOUNDED)) {
            for (String indices : List.of("dense", "scattered")) {
                for (int length : List.of(1 << 10, 1 << 20)) {
                    String row = kind + ", " + indices + ", " + length + " sums";
                    if (!selection.includes(row)) {
                        continue;
                    }
                    // A JVM for each row, so that the compiler sees one kind of Sums, as it does in most programs.
                    String classPath = runner.benchJar() + File.pathSeparator + runner.atollJar();
                    String report = runner.run(List.of(
                                    runner.java(), "-cp", classPath, Additions.class.getName(), kind, indices, length))
                            .output();
                    Case plain = new Case("plain", length, 0, 0, 0);
                    Timing.parse(report, List.of(plain.of("sums"), plain))
                            .forEach((kindOfSum, passes) -> Arrays.stream(passes)
                                    .forEach(millis -> results.add(
                                            row, kindOfSum.equals(plain) ? "`+=`" : Results.ATOLL, "default", millis)));
                }
            }
        }
    }
}
