package org.atoll.driver.command;

import static org.atoll.driver.command.Flag.pairs;
import static org.atoll.driver.command.Flag.repeated;
import static org.atoll.driver.command.Flag.single;
import static org.atoll.driver.command.Flag.text;
import static org.atoll.driver.command.Flag.toggle;
import static org.atoll.parameters.internal.Section.CLUSTER;
import static org.atoll.parameters.internal.Section.NETWORK;
import static org.atoll.parameters.internal.Section.NONE;
import static org.atoll.parameters.internal.Section.OUTPUT;
import static org.atoll.parameters.internal.Section.PROCESSES;
import static org.atoll.parameters.internal.Section.WORKERS;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.atoll.driver.Job;
import org.atoll.driver.internal.plan.AtollParameters;
import org.atoll.parameters.internal.JobOption;
import org.atoll.tasks.BadInputException;

/**
 * The options of every job. An ordinary one is a named parameter with a {@link JobOption}, and needs nothing here. The
 * others call a method of {@link Job}, and the driver's {@code OptionScope} says where that has no effect.
 */
final class JobFlags {
    private static final Pattern PORT_RANGE = Pattern.compile("(\\d{1,5})-(\\d{1,5})");

    private JobFlags() {}

    /** Returns new options for one command. Each section of the help shows its own in this order. */
    static List<Flag<?>> create() {
        List<Flag<?>> flags = new ArrayList<>();
        flags.add(text(
                WORKERS,
                "--runtime",
                "local|threads|yarn|slurm",
                "Where the job runs (default: local).",
                Job::runtime));
        AtollParameters.options().forEach(parameter -> flags.add(Flag.of(parameter)));
        flags.removeIf(flag -> flag.section() == NONE);
        flags.addAll(ofMethods());
        return flags;
    }

    private static List<Flag<?>> ofMethods() {
        return List.of(
                text(OUTPUT, "--name", "NAME", "The job's name (default: the command's).", Job::name),
                single(
                        OUTPUT,
                        "--job-dir",
                        "DIR",
                        Path.class,
                        "The folder for events and logs (default: ~/.atoll/jobs/ID).",
                        Job::jobDir),
                // This one is for the command, and changes nothing in the job.
                toggle(OUTPUT, "--json", "Prints one JSON object on standard output.", (job, json) -> {}),
                text(OUTPUT, "--output", "DIR", "Keeps each worker's own folder, as DIR/TASK.", Job::outputFolder),
                toggle(
                        OUTPUT,
                        "--show-output",
                        "Shows the workers' System.out and System.err here too.",
                        Job::showOutput),
                toggle(OUTPUT, "--detach", "On YARN, prints the job's id and leaves it running.", Job::detach),
                text(
                        NETWORK,
                        "--interface",
                        "NAME",
                        "The network interface to listen on (a local job: loopback).",
                        Job::networkInterface),
                text(NETWORK, "--port-range", "FIRST-LAST", "The ports to listen on (default: any).", JobFlags::ports),
                text(PROCESSES, "--java-home", "DIR", "The JDK of the driver and the workers.", Job::javaHome),
                repeated(
                        PROCESSES,
                        "--jvm-option",
                        "OPTION",
                        "For their JVMs, as in --jvm-option=-Xss4m.",
                        Job::jvmOption),
                pairs(
                        PROCESSES,
                        "--task-jvm-option",
                        "TASK=OPTION",
                        "For one worker's JVM, as in SlaveTask-0=-Xlog:gc.",
                        Job::jvmOption),
                pairs(PROCESSES, "--env", "NAME=VALUE", "Sets a variable for the workers.", Job::environment),
                text(
                        CLUSTER,
                        "--queue",
                        "NAME",
                        "The YARN queue or Slurm partition (default: the cluster's).",
                        Job::queue),
                text(CLUSTER, "--node-label", "LABEL", "Runs only on the cluster's nodes with it.", Job::nodeLabel),
                pairs(
                        CLUSTER,
                        "--resource",
                        "NAME=AMOUNT",
                        "For each worker, as in yarn.io/gpu=1.",
                        JobFlags::resource),
                single(
                        CLUSTER,
                        "--priority",
                        "N",
                        Integer.class,
                        "On YARN, the job's priority in its queue.",
                        Job::priority),
                repeated(CLUSTER, "--tag", "TAG", "On YARN, tags the job.", Job::tag),
                repeated(
                        CLUSTER,
                        "--archive",
                        "FILE[#NAME]",
                        "On YARN, is unpacked beside each process, as NAME.",
                        Job::archive));
    }

    private static void ports(Job job, String text) {
        Matcher range = PORT_RANGE.matcher(text);
        if (!range.matches()) {
            throw new BadInputException("--port-range takes two ports, as in 40000-40100, not '" + text + "'.");
        }
        job.portRange(Integer.parseInt(range.group(1)), Integer.parseInt(range.group(2)));
    }

    private static void resource(Job job, String name, String amount) {
        try {
            job.resource(name, Long.parseLong(amount));
        } catch (NumberFormatException e) {
            throw new BadInputException("--resource " + name + " must be a whole number, not '" + amount + "'.", e);
        }
    }
}
