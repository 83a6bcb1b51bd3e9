package org.atoll.bench;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;

/** Where a run's tasks are. */
public sealed interface Network {
    /** Returns the words that go before a command, to run it in this network. */
    List<Object> wrapper(ProcessRunner runner);

    /** Returns the options that put an Atoll job's tasks there. */
    List<String> jobOptions();

    /** Runs one of Atoll's commands that start a job. */
    default ProcessRunner.Finished job(ProcessRunner runner, Build build, Object... arguments)
            throws IOException, InterruptedException {
        return runner.run(command(runner, build, arguments));
    }

    /** Returns the command line of such a job. A failed task fails it. */
    default List<Object> command(ProcessRunner runner, Build build, Object... arguments) {
        List<Object> words = new ArrayList<>(wrapper(runner));
        words.addAll(runner.command(build, arguments));
        words.addAll(jobOptions());
        words.add("--max-attempts=1");
        return words;
    }

    /** One host, with a value of {@code --transport}. */
    record Loopback(String transport) implements Network {
        @Override
        public List<Object> wrapper(ProcessRunner runner) {
            return List.of();
        }

        @Override
        public List<String> jobOptions() {
            return List.of("--transport=" + transport);
        }
    }

    /**
     * Hosts on a switch, which {@code bench/with-hosts} makes anew for each run.
     *
     * @param megabits what each host can send in a second, and can receive at the same time
     * @param placement the host of each rank
     */
    record Hosts(int megabits, List<Integer> placement) implements Network {
        @Override
        public List<Object> wrapper(ProcessRunner runner) {
            String hosts = placement.stream().map(String::valueOf).collect(Collectors.joining(","));
            return List.of(
                    runner.root().resolve("bench/with-hosts"), megabits, hosts, "env", "RANK_NAMESPACES=/run/ranks");
        }

        @Override
        public List<String> jobOptions() {
            return List.of("--interface=job", "--java-home=/run/jdk");
        }

        public int count() {
            return Set.copyOf(placement).size();
        }

        /** Returns how long some bytes take to cross one link, with no headers and no latency. */
        public double transferMillis(long bytes) {
            return (double) bytes * Byte.SIZE / (megabits * 1e3);
        }
    }

    /**
     * The same hosts with latency between them.
     *
     * @param program {@code delay.cc}, compiled
     */
    record Delayed(Hosts hosts, Duration roundTrip, Path program) implements Network {
        @Override
        public List<Object> wrapper(ProcessRunner runner) {
            List<Object> words = new ArrayList<>(hosts.wrapper(runner));
            words.addAll(1, List.of("--delay", program, TimeUnit.MICROSECONDS.convert(roundTrip) / 2));
            return words;
        }

        @Override
        public List<String> jobOptions() {
            return hosts.jobOptions();
        }
    }
}
