package org.atoll.driver.internal.runtime.local;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.Collectors;
import javax.inject.Inject;
import org.apache.reef.driver.evaluator.AllocatedEvaluator;
import org.apache.reef.driver.evaluator.EvaluatorRequestor;
import org.apache.reef.driver.evaluator.FailedEvaluator;
import org.apache.reef.runtime.common.files.REEFFileNames;
import org.apache.reef.tang.InjectionFuture;
import org.apache.reef.tang.annotations.Name;
import org.apache.reef.tang.annotations.NamedParameter;
import org.apache.reef.tang.annotations.Parameter;
import org.atoll.core.internal.membership.Event;
import org.atoll.core.internal.membership.Outcome;
import org.atoll.core.internal.net.Daemon;
import org.atoll.driver.internal.events.LoggedEvent;
import org.atoll.driver.internal.folder.EventLog;
import org.atoll.driver.internal.folder.JobFolder;
import org.atoll.driver.internal.handlers.ReefEvaluators;
import org.atoll.driver.internal.loading.ProcessClasses;
import org.atoll.driver.internal.monitoring.rpc.JobService;
import org.atoll.driver.internal.plan.JobPlan;
import org.atoll.driver.internal.reef.CrashLog;
import org.atoll.driver.internal.reef.EndedEvaluators;
import org.atoll.driver.internal.reef.EvaluatorProcesses;
import org.atoll.driver.internal.reef.Exit;
import org.atoll.driver.internal.reef.JvmCommand;

/** The local runtime, inside a driver. It also ends the job if the client dies. */
public class LocalEvaluators extends ReefEvaluators {
    private static final Logger LOG = Logger.getLogger(LocalEvaluators.class.getName());
    /** REEF starts a process on a thread of its own, so one that was just launched may not exist yet. */
    private static final long SECOND_LOOK_SECONDS = 2;

    protected final JobFolder folder;
    protected final JvmCommand command;
    private final EvaluatorRequestor requestor;
    private final REEFFileNames names;
    private final InjectionFuture<EndedEvaluators> ended;

    /** The jars of which the job has no copy, with the time at which each was last written when the driver started. */
    private final Map<Path, Long> uncopied;

    private volatile boolean ending;

    /** The job's folder. */
    @NamedParameter(doc = "The job's folder.")
    static final class Folder implements Name<String> {
        private Folder() {}
    }

    /** What Tang makes for this class, and so for one that extends it. */
    public static final class Parts {
        private final JobPlan plan;
        private final JobFolder folder;
        private final EvaluatorRequestor requestor;
        private final JvmCommand command;
        private final InjectionFuture<EndedEvaluators> ended;
        private final REEFFileNames names;

        @Inject
        Parts(
                JobPlan plan,
                @Parameter(Folder.class) String folder,
                EvaluatorRequestor requestor,
                EvaluatorProcesses processes,
                InjectionFuture<EndedEvaluators> ended,
                REEFFileNames names)
                throws IOException {
            this.plan = plan;
            this.folder = JobFolder.open(Path.of(folder));
            this.requestor = requestor;
            this.command = processes.command();
            this.ended = ended;
            this.names = names;
        }
    }

    @Inject
    protected LocalEvaluators(Parts parts) {
        super(parts.plan);
        folder = parts.folder;
        requestor = parts.requestor;
        command = parts.command;
        names = parts.names;
        ended = parts.ended;
        uncopied = ProcessClasses.classPath().stream()
                .filter(entry -> !entry.startsWith(folder.work()))
                .distinct()
                .collect(
                        Collectors.toMap(entry -> entry, entry -> entry.toFile().lastModified()));
    }

    @Override
    protected void announce(JobService service) throws IOException {
        Daemon.start("atoll-client-watch", () -> watchClient(service));
        folder.recordDriver(new JobFolder.DriverAddress(service.address(), service.pageUrl()));
    }

    @Override
    protected void allocate(int count) {
        if (!ending) {
            requestor
                    .newRequest()
                    .setNumber(count)
                    .setMemory(memoryMb)
                    .setNumberOfCores(cores)
                    .submit();
        }
    }

    @Override
    protected String prepare(AllocatedEvaluator evaluator) throws IOException {
        String id = evaluator.getId();
        // REEF writes the logs inside the evaluator's temporary folder; this way they outlast that.
        Path work = folder.work().resolve(id);
        Files.createSymbolicLink(work.resolve(names.getEvaluatorStderrFileName()), log(id));
        Files.createSymbolicLink(work.resolve(names.getEvaluatorStdoutFileName()), JobFolder.jvmOutput(log(id)));
        return log(id).toString();
    }

    @Override
    protected JvmCommand command(String evaluator, String task) {
        uncopied.forEach((jar, written) -> {
            if (jar.toFile().lastModified() != written) {
                coordinator
                        .join()
                        .stop(Outcome.of(
                                Outcome.Kind.FAILED,
                                jar + " has changed since the job started, and the job has no copy of it to start "
                                        + task + " from. Leave room for one in the job's folder."));
            }
        });
        return command.forTask(task, List.of(mark(evaluator)));
    }

    @Override
    protected Event.Lost explain(FailedEvaluator evaluator) {
        String id = evaluator.getId();
        Path log = log(id);
        OptionalInt status = ended.get().takeExitStatus(id);
        if (LocalFiles.ranOutOfMemory(log)) {
            String heap = "a heap of " + JvmCommand.heapMb(memoryMb) + " MB";
            return new Event.Lost(id, "it ran out of memory, with " + heap + "; raise --memory from " + memoryMb);
        }
        String reason = "its process " + (status.isPresent() ? CrashLog.exit(status.getAsInt()) : "died")
                + LocalFiles.cause(log).map(cause -> ": " + cause).orElse("");
        return new Event.Lost(id, reason, status.equals(OptionalInt.of(0)));
    }

    /**
     * REEF notices a killed evaluator, and frees its slot. To close a launched one as well would leave REEF waiting, on
     * a thread and for ever, for its last message.
     */
    @Override
    protected void deallocate(AllocatedEvaluator evaluator) {
        String id = evaluator.getId();
        if (!Files.exists(folder.work().resolve(id).resolve(names.getEvaluatorConfigurationPath()))) {
            evaluator.close();
        } else if (!kill(id)) {
            CompletableFuture.delayedExecutor(SECOND_LOOK_SECONDS, TimeUnit.SECONDS)
                    .execute(() -> kill(id));
        }
    }

    @Override
    protected void finish(Outcome outcome) {
        ending = true;
    }

    /** Does not return. REEF's own way out has nothing left to do here, and takes a second over it. */
    @Override
    protected synchronized void exit(Outcome outcome) {
        cleanUp(outcome);
        halt(0);
    }

    private void cleanUp(Outcome outcome) {
        ending = true;
        LocalFiles.recordOutcome(folder, outcome);
        endProcesses();
    }

    /** The temporary files go last, since this process's classes are among them. */
    private void halt(int status) {
        Exit.halt(status, () -> LocalFiles.delete(folder.work()));
    }

    /** Tells whether the job has ended, or its client has died. */
    protected final boolean isEnding() {
        return ending;
    }

    /** Ends all that this driver has started, and waits for that. */
    protected void endProcesses() {
        JobProcesses.kill(ProcessHandle.current().children().toList());
    }

    /** Ends one evaluator's process, and does not wait. */
    protected void kill(ProcessHandle process) {
        Exit.kill(process);
    }

    private void watchClient(JobService service) {
        try {
            System.in.transferTo(OutputStream.nullOutputStream());
        } catch (IOException e) {
            LOG.log(Level.WARNING, "Lost the pipe from the client", e);
        }
        abandon(service);
    }

    /** Does what the client would have done. */
    private synchronized void abandon(JobService service) {
        Outcome outcome =
                Outcome.of(Outcome.Kind.KILLED, "The job ended because the command that started it had died.");
        // First, or the report would show the tasks' ends as failures.
        service.finishAlone(outcome, folder);
        cleanUp(outcome);

        try (EventLog events = new EventLog(folder)) {
            events.finish(new LoggedEvent.JobFinished(System.currentTimeMillis(), LoggedEvent.State.KILLED));
        } catch (IOException e) {
            LOG.log(Level.WARNING, "Could not record the job's end", e);
        }
        halt(1);
    }

    private boolean kill(String evaluator) {
        List<ProcessHandle> found = ProcessHandle.current()
                .children()
                .filter(child -> JobProcesses.has(child, mark(evaluator)))
                .toList();
        found.forEach(this::kill);
        return !found.isEmpty();
    }

    private static String mark(String evaluator) {
        return "-Datoll.evaluator=" + evaluator;
    }

    protected final Path log(String evaluator) {
        return folder.logs().resolve(evaluator + ".log");
    }
}
