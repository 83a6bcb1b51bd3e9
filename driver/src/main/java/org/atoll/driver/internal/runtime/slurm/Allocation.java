package org.atoll.driver.internal.runtime.slurm;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.atoll.driver.internal.runtime.slurm.commands.Slurm;

/**
 * What {@code scontrol} says of one of Slurm's jobs, at one time.
 *
 * @param reason Slurm's word for why it waits
 * @param nodes empty unless it runs or is suspended
 */
record Allocation(String id, State state, String reason, List<Node> nodes) {
    /** The cluster's own. */
    static final Scontrol SCONTROL = words ->
            Slurm.run(Stream.concat(Stream.of("scontrol"), Stream.of(words)).toArray(String[]::new));

    private static final Pattern NODES = Pattern.compile("(?m)^ +Nodes=(\\S+) CPU_IDs=(\\S+) Mem=(\\d+) GRES=(\\S*)");

    /** As in {@code gpu:a100:2(IDX:0,3)} or {@code scratch(CNT:100)}. */
    private static final Pattern RESOURCE = Pattern.compile("([^,(]+)(?::(\\d+)\\([^)]*\\)|\\(CNT:(\\d+)\\))");

    /** Slurm's many states, by what follows from them. */
    enum State {
        PENDING,
        RUNNING,
        SUSPENDED,
        /** It may still run, for its grace time. */
        PREEMPTED,
        /** Its nodes have failed, or the controller no longer knows it. */
        LOST,
        TIMED_OUT,
        CANCELLED
    }

    /** Runs {@code scontrol} with some words. */
    interface Scontrol {
        String run(String... words) throws IOException;
    }

    static Allocation of(String id, Scontrol scontrol) throws IOException {
        String job;
        try {
            job = ownRecord(id, scontrol.run("--details", "show", "job", id));
        } catch (IOException e) {
            if (String.valueOf(e.getMessage()).contains("Invalid job id")) {
                return new Allocation(id, State.LOST, "", List.of());
            }
            throw e;
        }
        State state = state(job);
        boolean holdsNodes = state == State.RUNNING || state == State.SUSPENDED;
        return new Allocation(id, state, field(job, "Reason"), holdsNodes ? nodes(job, scontrol) : List.of());
    }

    boolean isOver() {
        return state != State.PENDING && state != State.RUNNING && state != State.SUSPENDED;
    }

    /** The cluster has ended it, and not the user or the clock. */
    boolean wasTakenAway() {
        return state == State.PREEMPTED || state == State.LOST;
    }

    /** Tells the user why it is over. */
    String end() {
        return "Slurm's job " + id
                + switch (state) {
                    case PREEMPTED -> " was preempted.";
                    case TIMED_OUT -> " has reached its time limit.";
                    case LOST -> " has lost its nodes, or ended long ago.";
                    default -> " was cancelled.";
                };
    }

    /** The id of an array or of a heterogeneous job is also that of one of its parts, and shows them all. */
    private static String ownRecord(String id, String shown) throws IOException {
        return Stream.of(shown.split("(?m)^(?=JobId=)"))
                .filter(job -> job.startsWith("JobId=" + id + " "))
                // The name is the user's text, and could look like a field.
                .map(job -> job.substring(job.indexOf('\n') + 1))
                .findFirst()
                .orElseThrow(() -> new IOException("Slurm's scontrol did not show the job " + id + ": " + shown));
    }

    /** While its steps die, every job is {@code COMPLETING}, and only other fields tell why. */
    private static State state(String job) {
        String state = field(job, "JobState");
        String reason = field(job, "Reason");
        if (state.equals("SUSPENDED") || state.equals("STOPPED")) {
            return State.SUSPENDED;
        } else if (state.equals("PREEMPTED") || reason.equals("Preempted") || hasPreemptionNotice(job)) {
            return State.PREEMPTED;
        }
        return switch (state) {
            case "PENDING" -> State.PENDING;
            case "RUNNING", "CONFIGURING", "RESIZING", "SIGNALING" -> State.RUNNING;
            case "NODE_FAIL", "BOOT_FAIL" -> State.LOST;
            case "TIMEOUT" -> State.TIMED_OUT;
            default ->
                reason.equals("NodeDown") ? State.LOST : reason.equals("TimeLimit") ? State.TIMED_OUT : State.CANCELLED;
        };
    }

    /** A job that was preempted by suspension keeps that time when it resumes. The times sort as text. */
    private static boolean hasPreemptionNotice(String job) {
        String preempted = field(job, "PreemptTime");
        String lastSuspended = field(job, "SuspendTime");
        return isTime(preempted) && (!isTime(lastSuspended) || preempted.compareTo(lastSuspended) > 0);
    }

    private static boolean isTime(String value) {
        return value.matches("\\d.*");
    }

    private static List<Node> nodes(String job, Scontrol scontrol) throws IOException {
        Map<String, String> hardware = new HashMap<>();
        scontrol.run("--all", "--oneliner", "show", "node", field(job, "NodeList"))
                .lines()
                .forEach(node -> hardware.put(field(node, "NodeName"), node));
        // The last of the four is the threads of each core that the job may use, as with --hint=nomultithread.
        String usable = field(job, "ReqB:S:C:T").replaceFirst(".*:", "");
        List<Node> nodes = new ArrayList<>();
        for (Matcher alike = NODES.matcher(job); alike.find(); ) {
            for (String name : expand(alike.group(1), scontrol)) {
                String node = hardware.getOrDefault(name, "");
                // CPU_IDs lists every thread of the job's cores, even where a whole core counts as one CPU.
                int cores = count(alike.group(2)) / number(node, "ThreadsPerCore");
                int cpus = number(node, "CPUTot") / (number(node, "Sockets") * number(node, "CoresPerSocket"));
                int cpusPerCore = Math.max(1, usable.matches("\\d+") ? Math.min(cpus, Integer.parseInt(usable)) : cpus);
                nodes.add(
                        new Node(name, cores, cpusPerCore, Long.parseLong(alike.group(3)), resources(alike.group(4))));
            }
        }
        return nodes;
    }

    /** Turns a list such as {@code n[1-3]} into names. */
    private static List<String> expand(String list, Scontrol scontrol) throws IOException {
        return list.matches("[\\w.-]+")
                ? List.of(list)
                : scontrol.run("show", "hostnames", list).lines().toList();
    }

    private static Map<String, Long> resources(String list) {
        Map<String, Long> amounts = new HashMap<>();
        for (Matcher each = RESOURCE.matcher(list); each.find(); ) {
            amounts.merge(each.group(1), Long.parseLong(each.group(each.group(2) == null ? 3 : 2)), Long::sum);
        }
        return amounts;
    }

    /** Counts the numbers in a list such as {@code 0-3,8}. */
    private static int count(String ranges) {
        return Stream.of(ranges.split(",", -1))
                .map(range -> range.split("-", -1))
                .mapToInt(ends -> Integer.parseInt(ends[ends.length - 1]) - Integer.parseInt(ends[0]) + 1)
                .sum();
    }

    private static int number(String node, String name) {
        return Slurm.field(node, name).map(Integer::parseInt).orElse(1);
    }

    private static String field(String text, String name) {
        return Slurm.field(text, name).orElse("");
    }
}
