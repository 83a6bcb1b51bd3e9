package org.atoll.driver.internal.runtime.threads;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import org.atoll.core.internal.control.ResultStore;
import org.atoll.core.internal.membership.Outcome;
import org.atoll.core.internal.net.Network;
import org.atoll.driver.internal.coordinator.Coordinator;
import org.atoll.driver.internal.events.LoggedEvent;
import org.atoll.driver.internal.plan.Debugging;
import org.atoll.driver.internal.plan.JobPlan;
import org.atoll.driver.internal.plan.UserClasses;
import org.atoll.driver.internal.runtime.JobRequest;
import org.atoll.driver.internal.runtime.local.LocalCopies;
import org.atoll.driver.internal.runtime.local.LocalRuntime;
import org.jspecify.annotations.Nullable;

/** A job's coordinator and its evaluators, all in this JVM. Safe for many threads. */
public final class ThreadDriver {
    private final ThreadEvaluators evaluators;
    private final Coordinator coordinator;

    /**
     * Starts the job. The constructor of {@link Coordinator} documents the listeners.
     *
     * @param work the folder for the job's copies of its jars and files
     * @param logs the folder for each evaluator's log; without one, tasks print to this JVM's streams
     */
    public ThreadDriver(
            JobRequest request,
            JobPlan planned,
            Path work,
            Network network,
            ResultStore results,
            @Nullable Path logs,
            Consumer<LoggedEvent> events,
            Consumer<Outcome> onFinished)
            throws IOException {
        LocalCopies copies = new LocalCopies(work);
        UserClasses classes = UserClasses.of(
                planned.taskClass(), copies.classPath(request.spec().program().jars()));
        JobPlan plan = copies.inputFiles(request.files(), planned).with(List.of(), classes.hierarchy());
        request.files().requireUnchanged();
        evaluators = new ThreadEvaluators(network, logs);
        // The coordinator's thread starts the tasks' threads, and each inherits the context class loader.
        UserClasses.Scope scope = classes.enter();
        try (scope) {
            coordinator = new Coordinator(plan, network, evaluators, results, events, onFinished).start();
        }
        evaluators.reportTo(coordinator);
    }

    /** Checks and plans a job for this JVM, whose debugger, if it has one, may suspend any task. */
    public static JobPlan plan(JobRequest request) throws IOException {
        LocalRuntime.check(request);
        request.allowSuspending(Debugging.tasksOfThisJvm());
        return request.plan(LocalRuntime.newId(ThreadRuntime.NAME), LocalRuntime::stage);
    }

    public Coordinator coordinator() {
        return coordinator;
    }

    /** Ends an evaluator as the death of its process would. */
    public void kill(String evaluator) {
        // The coordinator hears first, so that it believes nothing that the dying task still says.
        coordinator.evaluatorLost(evaluator, "the test failed it");
        evaluators.release(evaluator, Duration.ZERO);
    }

    /** Ends the job if it still runs, with no outcome, and waits for its tasks' threads. */
    public void close(Duration timeout) {
        // The coordinator's thread may be gone before it hears of a stop, so the evaluators are released directly.
        coordinator.close();
        evaluators.releaseAll(Duration.ZERO, () -> {});
        evaluators.close(timeout);
    }

    /** Tells whether a task has called {@code System.exit}. */
    boolean isExiting() {
        return evaluators.isExiting();
    }
}
