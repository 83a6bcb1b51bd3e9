package org.atoll.driver.internal.handlers;

import java.io.IOException;
import java.net.BindException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.logging.Level;
import java.util.logging.Logger;
import javax.inject.Inject;
import org.apache.reef.client.DriverConfiguration;
import org.apache.reef.driver.context.ContextMessage;
import org.apache.reef.driver.context.FailedContext;
import org.apache.reef.driver.evaluator.AllocatedEvaluator;
import org.apache.reef.driver.evaluator.CompletedEvaluator;
import org.apache.reef.driver.evaluator.FailedEvaluator;
import org.apache.reef.driver.parameters.DriverIdleSources;
import org.apache.reef.driver.task.CompletedTask;
import org.apache.reef.driver.task.FailedTask;
import org.apache.reef.driver.task.RunningTask;
import org.apache.reef.tang.Configuration;
import org.apache.reef.tang.ExternalConstructor;
import org.apache.reef.tang.Tang;
import org.apache.reef.tang.annotations.Name;
import org.apache.reef.tang.annotations.NamedParameter;
import org.apache.reef.tang.annotations.Parameter;
import org.apache.reef.tang.annotations.Unit;
import org.apache.reef.wake.EventHandler;
import org.apache.reef.wake.time.event.StartTime;
import org.atoll.core.internal.control.ResultStore;
import org.atoll.core.internal.errors.Causes;
import org.atoll.core.internal.membership.Event;
import org.atoll.core.internal.membership.Outcome;
import org.atoll.core.internal.net.Network;
import org.atoll.driver.internal.coordinator.Coordinator;
import org.atoll.driver.internal.events.LoggedEvent;
import org.atoll.driver.internal.monitoring.rpc.JobService;
import org.atoll.driver.internal.plan.JobPlan;
import org.atoll.driver.internal.reef.EvaluatorExit;
import org.atoll.driver.internal.reef.Exit;
import org.atoll.driver.internal.reef.NeverIdle;
import org.atoll.driver.internal.runtime.StepFailure;

/** A job's REEF driver. It decides nothing: each handler passes what REEF says to the {@link Coordinator}. */
@Unit
public final class JobDriver {
    private static final Logger LOG = Logger.getLogger(JobDriver.class.getName());
    /** How long an ended job waits for a client that is not connected, such as one that has yet to find the driver. */
    private static final Duration CLIENT_TIMEOUT = Duration.ofSeconds(10);

    private final JobPlan plan;
    private final Network network;
    private final ReefEvaluators evaluators;
    private final ResultStore results = new ResultStore(Path.of("results"));
    private final JobService service;
    private final CompletableFuture<Coordinator> coordinator;

    /** The {@link JobPlan}, as JSON. */
    @NamedParameter(doc = "What the driver is to run.")
    static final class Plan implements Name<String> {
        private Plan() {}
    }

    /** Lets the plan be injected. */
    static final class PlanReader implements ExternalConstructor<JobPlan> {
        private final JobPlan plan;

        @Inject
        PlanReader(@Parameter(Plan.class) String json) {
            plan = JobPlan.fromJson(json);
        }

        @Override
        public JobPlan newInstance() {
            return plan;
        }
    }

    @Inject
    JobDriver(JobPlan plan, Network network, ReefEvaluators evaluators) throws IOException {
        this.plan = plan;
        this.network = network;
        this.evaluators = evaluators;
        coordinator = evaluators.coordinator;
        try {
            service = JobService.start(plan.id(), plan.title(), network, Path.of("journal.jsonl"), results);
        } catch (BindException e) {
            // Tang would bury this under the whole plan, further up the log than a client reads.
            Exit.crash(Thread.currentThread(), e);
            throw e;
        }
    }

    /**
     * Returns the handlers and the plan, which is given as JSON. The runtime adds REEF's own driver configuration, and
     * binds a constructor of {@link Network}.
     */
    public static Configuration configuration(String id, String plan, Class<? extends ReefEvaluators> evaluators) {
        Configuration handlers = DriverConfiguration.CONF
                .set(DriverConfiguration.DRIVER_IDENTIFIER, id)
                .set(DriverConfiguration.ON_DRIVER_STARTED, Started.class)
                .set(DriverConfiguration.ON_EVALUATOR_ALLOCATED, EvaluatorAllocated.class)
                .set(DriverConfiguration.ON_EVALUATOR_FAILED, EvaluatorFailed.class)
                .set(DriverConfiguration.ON_EVALUATOR_COMPLETED, EvaluatorCompleted.class)
                .set(DriverConfiguration.ON_CONTEXT_FAILED, ContextFailed.class)
                .set(DriverConfiguration.ON_CONTEXT_MESSAGE, ExitConfirmed.class)
                .set(DriverConfiguration.ON_TASK_RUNNING, TaskRunning.class)
                .set(DriverConfiguration.ON_TASK_COMPLETED, TaskCompleted.class)
                .set(DriverConfiguration.ON_TASK_FAILED, TaskFailed.class)
                .build();
        return Tang.Factory.getTang()
                .newConfigurationBuilder(handlers)
                .bindSetEntry(DriverIdleSources.class, NeverIdle.class)
                .bindNamedParameter(Plan.class, plan)
                .bindConstructor(JobPlan.class, PlanReader.class)
                .bindImplementation(ReefEvaluators.class, evaluators)
                .build();
    }

    private void finish(Outcome outcome) {
        evaluators.finish(outcome);
        service.finish(outcome);
        try {
            service.awaitDelivery(CLIENT_TIMEOUT);
        } catch (InterruptedException e) {
            LOG.log(Level.WARNING, "Interrupted before a client had the outcome", e);
        }
        evaluators.exit(outcome);
    }

    final class Started implements EventHandler<StartTime> {
        @Override
        public void onNext(StartTime time) {
            service.record(new LoggedEvent.DriverRunning(
                    System.currentTimeMillis(),
                    ProcessHandle.current().pid(),
                    network.address().getHostAddress()));
            try {
                evaluators.announce(service);
                coordinator.complete(
                        new Coordinator(plan, network, evaluators, results, service::record, JobDriver.this::finish)
                                .start());
                evaluators.reportTo(coordinator.join());
                service.attach(coordinator.join());
            } catch (IOException | RuntimeException e) {
                Outcome failure = StepFailure.of("start", e);
                evaluators.releaseAll(Duration.ZERO, () -> finish(failure));
            }
        }
    }

    final class EvaluatorAllocated implements EventHandler<AllocatedEvaluator> {
        @Override
        public void onNext(AllocatedEvaluator evaluator) {
            try {
                String log = evaluators.prepare(evaluator);
                if (evaluators.add(evaluator)) {
                    coordinator.join().evaluatorAllocated(evaluator.getId(), evaluators.host(evaluator), log);
                }
            } catch (IOException e) {
                evaluator.close();
                coordinator.join().stop(StepFailure.of("prepare an evaluator for", e));
            }
        }
    }

    final class EvaluatorFailed implements EventHandler<FailedEvaluator> {
        @Override
        public void onNext(FailedEvaluator evaluator) {
            Event.Lost lost = evaluators.explain(evaluator);
            if (evaluators.forget(evaluator.getId())) {
                LOG.log(
                        Level.WARNING,
                        "Lost " + evaluator.getId() + ": " + lost.reason(),
                        evaluator.getEvaluatorException());
            }
            coordinator.join().evaluatorLost(lost);
        }
    }

    final class EvaluatorCompleted implements EventHandler<CompletedEvaluator> {
        @Override
        public void onNext(CompletedEvaluator evaluator) {
            evaluators.forget(evaluator.getId());
            coordinator.join().evaluatorLost(evaluator.getId(), "its evaluator exited");
        }
    }

    /** An evaluator has one context, which goes by the same id. */
    final class ContextFailed implements EventHandler<FailedContext> {
        @Override
        public void onNext(FailedContext context) {
            coordinator
                    .join()
                    .evaluatorLost(context.getEvaluatorId(), context.asError().toString());
            evaluators.release(context.getEvaluatorId(), Duration.ZERO);
        }
    }

    /** The only message of a context is that of {@link EvaluatorExit}. */
    final class ExitConfirmed implements EventHandler<ContextMessage> {
        @Override
        public void onNext(ContextMessage message) {
            String task = message.getMessageSourceID();
            new String(message.get(), StandardCharsets.UTF_8)
                    .lines()
                    .map(fault -> new LoggedEvent.Warning(System.currentTimeMillis(), task, task + ": " + fault))
                    .forEach(service::record);
            evaluators.exited(message.getId());
        }
    }

    final class TaskRunning implements EventHandler<RunningTask> {
        @Override
        public void onNext(RunningTask task) {
            evaluators.attach(task.getActiveContext());
        }
    }

    final class TaskCompleted implements EventHandler<CompletedTask> {
        @Override
        public void onNext(CompletedTask task) {
            evaluators.attach(task.getActiveContext());
            coordinator.join().taskEnded(task.getActiveContext().getEvaluatorId(), null);
        }
    }

    final class TaskFailed implements EventHandler<FailedTask> {
        @Override
        public void onNext(FailedTask task) {
            Throwable thrown = task.asError();
            LOG.log(Level.WARNING, task.getId() + " failed", thrown);
            Throwable cause = Causes.root(thrown);
            // Without a context its evaluator has died, which REEF reports too.
            if (task.getActiveContext().isPresent()) {
                evaluators.attach(task.getActiveContext().get());
                coordinator.join().taskEnded(task.getActiveContext().get().getEvaluatorId(), cause.toString());
            }
        }
    }
}
