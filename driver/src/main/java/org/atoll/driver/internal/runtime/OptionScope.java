package org.atoll.driver.internal.runtime;

import static org.atoll.parameters.internal.Place.ALLOCATION;
import static org.atoll.parameters.internal.Place.LOCAL;
import static org.atoll.parameters.internal.Place.SLURM;
import static org.atoll.parameters.internal.Place.THREADS;
import static org.atoll.parameters.internal.Place.YARN;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.reef.tang.annotations.Name;
import org.atoll.driver.internal.plan.AtollParameters;
import org.atoll.driver.internal.reef.JvmCommand;
import org.atoll.driver.internal.spec.JobSpec;
import org.atoll.parameters.internal.JobOption;
import org.atoll.parameters.internal.Place;
import org.atoll.tasks.BadInputException;

/**
 * An option of a job that has no effect in some places, where it is refused.
 *
 * @param given tells whether a job has it, from the command line or from {@code Job}
 * @param remedies the places where it has no effect, and what to do there instead
 */
public record OptionScope(String option, Kind kind, Predicate<JobRequest> given, Map<Place, String> remedies) {
    private static final String NO_SCHEDULER = "It is for a cluster's scheduler; leave it out.";
    private static final String OWN_JVM = "Give it to this command's JVM, as with JDK_JAVA_OPTIONS.";
    private static final String IN_PLACE = "The tasks see your files, so unpack it and give them its path.";
    private static final String IN_BACKGROUND =
            "It needs --runtime yarn. Any other job ends with its command; run that in the background, or with sbatch.";

    /** The options that are a method of {@code Job}. A named parameter says this in its {@link JobOption}. */
    private static final List<OptionScope> OF_METHODS = List.of(
            request("--queue", job -> cluster(job).queue() != null, scheduled("Give --partition to sbatch or salloc.")),
            request(
                    "--node-label",
                    job -> cluster(job).nodeLabel() != null,
                    scheduled("Give --constraint to sbatch or salloc.")),
            request(
                    "--resource",
                    job -> !cluster(job).resources().isEmpty(),
                    Map.of(LOCAL, NO_SCHEDULER, THREADS, NO_SCHEDULER)),
            request(
                    "--priority",
                    job -> cluster(job).priority() != null,
                    scheduled("Set SALLOC_QOS instead.", "Give --qos or --nice to sbatch or salloc.")),
            request(
                    "--tag",
                    job -> !cluster(job).tags().isEmpty(),
                    scheduled(
                            "Set SALLOC_WCKEY or SALLOC_ACCOUNT instead.",
                            "Give --comment or --wckey to sbatch or salloc.")),
            need("--archive", job -> !cluster(job).archives().isEmpty(), outsideYarn(IN_PLACE)),
            need("--detach", job -> job.spec().placement().detach(), outsideYarn(IN_BACKGROUND)),
            need(
                    "--jvm-option",
                    job -> !processes(job).jvmOptions().stream().allMatch(JvmCommand::isHeapLimit),
                    Map.of(THREADS, OWN_JVM)),
            need("--task-jvm-option", job -> !processes(job).taskJvmOptions().isEmpty(), Map.of(THREADS, OWN_JVM)),
            need(
                    "--java-home",
                    job -> processes(job).javaHome() != null,
                    Map.of(THREADS, "Run this command on that JDK.")),
            need(
                    "--env",
                    job -> !System.getenv()
                            .entrySet()
                            .containsAll(processes(job).environment().entrySet()),
                    Map.of(THREADS, "Set the variable for this command.")),
            need(
                    "--output",
                    job -> job.spec().data().outputFolder() != null,
                    Map.of(THREADS, "What the tasks write stays in the current folder.")),
            need(
                    "--file",
                    job -> !job.spec().program().files().isEmpty(),
                    Map.of(THREADS, "Put the file in reef/global, below the current folder.")));

    /** What becomes of a default for the option, where that has no effect. */
    enum Kind {
        /** It asks for room, and the job does the same without it. So the default is left for other runtimes. */
        REQUEST,
        /** The job would not be the same without it, so it is refused too. */
        NEED
    }

    /** Throws a {@link BadInputException} if a job has an option that has no effect on its runtime. */
    public static void check(JobRequest job, Map<String, String> environment) {
        String runtime = job.spec().placement().runtime();
        place(runtime, environment).ifPresent(place -> {
            for (OptionScope scope : all()) {
                String remedy = scope.remedies.get(place);
                if (remedy != null && scope.given.test(job)) {
                    throw new BadInputException(scope.option + " has no effect with --runtime " + runtime
                            + (place == ALLOCATION ? " inside an allocation. " : ". ") + remedy);
                }
            }
        });
    }

    /** Returns the options whose defaults are meant for other runtimes than this one. */
    public static Set<String> foreignDefaults(String runtime, Map<String, String> environment) {
        return place(runtime, environment).stream()
                .flatMap(place ->
                        all().stream().filter(scope -> scope.kind == Kind.REQUEST && scope.remedies.containsKey(place)))
                .map(OptionScope::option)
                .collect(Collectors.toSet());
    }

    /** Every other option has its effect everywhere. */
    private static List<OptionScope> all() {
        List<OptionScope> all = new ArrayList<>(OF_METHODS);
        for (Class<? extends Name<?>> parameter : AtollParameters.options()) {
            JobOption option = parameter.getAnnotation(JobOption.class);
            all.add(request(
                    option.flag(), job -> job.isSet(parameter), each(Stream.of(option.noEffectOn()), option.remedy())));
        }
        return all;
    }

    private static Optional<Place> place(String runtime, Map<String, String> environment) {
        return Optional.ofNullable(
                switch (runtime) {
                    case "local" -> LOCAL;
                    case "threads" -> THREADS;
                    case "yarn" -> YARN;
                    case "slurm" -> environment.getOrDefault("SLURM_JOB_ID", "").isEmpty() ? SLURM : ALLOCATION;
                    default -> null;
                });
    }

    private static OptionScope request(String option, Predicate<JobRequest> given, Map<Place, String> remedies) {
        return new OptionScope(option, Kind.REQUEST, given, remedies);
    }

    private static OptionScope need(String option, Predicate<JobRequest> given, Map<Place, String> remedies) {
        return new OptionScope(option, Kind.NEED, given, remedies);
    }

    private static Map<Place, String> scheduled(String inAllocation) {
        return Map.of(LOCAL, NO_SCHEDULER, THREADS, NO_SCHEDULER, ALLOCATION, inAllocation);
    }

    private static Map<Place, String> scheduled(String onSlurm, String inAllocation) {
        return Map.of(LOCAL, NO_SCHEDULER, THREADS, NO_SCHEDULER, SLURM, onSlurm, ALLOCATION, inAllocation);
    }

    private static Map<Place, String> outsideYarn(String remedy) {
        return each(Stream.of(Place.values()).filter(place -> place != YARN), remedy);
    }

    private static Map<Place, String> each(Stream<Place> places, String remedy) {
        return places.collect(Collectors.toMap(place -> place, place -> remedy));
    }

    private static JobSpec.Cluster cluster(JobRequest job) {
        return job.spec().placement().cluster();
    }

    private static JobSpec.Processes processes(JobRequest job) {
        return job.spec().processes();
    }
}
