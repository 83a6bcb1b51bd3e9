package org.atoll.bench.named;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import javax.inject.Inject;
import org.apache.reef.client.DriverConfiguration;
import org.apache.reef.client.DriverLauncher;
import org.apache.reef.driver.context.ActiveContext;
import org.apache.reef.driver.evaluator.AllocatedEvaluator;
import org.apache.reef.driver.evaluator.EvaluatorRequestor;
import org.apache.reef.driver.task.CompletedTask;
import org.apache.reef.driver.task.TaskConfiguration;
import org.apache.reef.io.network.group.api.driver.CommunicationGroupDriver;
import org.apache.reef.io.network.group.api.driver.GroupCommDriver;
import org.apache.reef.io.network.group.impl.driver.GroupCommService;
import org.apache.reef.runtime.local.client.LocalRuntimeConfiguration;
import org.apache.reef.tang.Configuration;
import org.apache.reef.tang.Tang;
import org.apache.reef.tang.annotations.Name;
import org.apache.reef.tang.annotations.NamedParameter;
import org.apache.reef.tang.annotations.Parameter;
import org.apache.reef.tang.annotations.Unit;
import org.apache.reef.tang.exceptions.InjectionException;
import org.apache.reef.wake.EventHandler;
import org.apache.reef.wake.time.event.StartTime;
import org.atoll.bench.Cases;

/** Runs the rounds on REEF as it was published: its launcher, its transport, its name server and its operators. */
@Unit
public final class StockDriver {
    private final EvaluatorRequestor requestor;
    private final GroupCommDriver groups;
    private final CommunicationGroupDriver group;
    private final String cases;
    private final Path report;
    private final AtomicInteger submitted = new AtomicInteger();

    /** Where the master's result goes. */
    @NamedParameter
    static final class ReportFile implements Name<String> {}

    @Inject
    StockDriver(
            EvaluatorRequestor requestor,
            GroupCommDriver groups,
            @Parameter(Cases.class) String cases,
            @Parameter(ReportFile.class) String report) {
        this.requestor = requestor;
        this.groups = groups;
        this.cases = cases;
        this.report = Path.of(report);
        group = groups.newCommunicationGroup(Rounds.Everyone.class, Rounds.SLAVES + 1);
        Rounds.addOperators(group);
    }

    /** Takes the fan-out, the cases and the report's file. It exits once that is there: REEF's own end may hang. */
    public static void main(String[] arguments) throws InjectionException, InterruptedException {
        Configuration runtime = LocalRuntimeConfiguration.CONF
                .set(LocalRuntimeConfiguration.MAX_NUMBER_OF_EVALUATORS, Rounds.SLAVES + 1)
                .build();
        Configuration handlers = DriverConfiguration.CONF
                .set(DriverConfiguration.DRIVER_IDENTIFIER, "rounds")
                .set(DriverConfiguration.ON_DRIVER_STARTED, Start.class)
                .set(DriverConfiguration.ON_EVALUATOR_ALLOCATED, Allocated.class)
                .set(DriverConfiguration.ON_CONTEXT_ACTIVE, Active.class)
                .set(DriverConfiguration.ON_TASK_COMPLETED, Completed.class)
                .build();
        Configuration driver = Tang.Factory.getTang()
                .newConfigurationBuilder(handlers, GroupCommService.getConfiguration(Integer.parseInt(arguments[0])))
                .bindNamedParameter(Cases.class, arguments[1])
                .bindNamedParameter(ReportFile.class, arguments[2])
                .build();
        DriverLauncher launcher = DriverLauncher.getLauncher(runtime);
        CompletableFuture<?> job = CompletableFuture.supplyAsync(() -> launcher.run(driver));
        while (!job.isDone() && !Files.exists(Path.of(arguments[2]))) {
            Thread.sleep(200);
        }
        ProcessHandle.current().descendants().toList().forEach(ProcessHandle::destroyForcibly);
        Runtime.getRuntime().halt(Files.exists(Path.of(arguments[2])) ? 0 : 1);
    }

    /** Asks for the evaluators. */
    public final class Start implements EventHandler<StartTime> {
        @Override
        public void onNext(StartTime time) {
            requestor
                    .newRequest()
                    .setNumber(Rounds.SLAVES + 1)
                    .setMemory(NamedSuite.MEMORY_MB)
                    .submit();
        }
    }

    /** Starts the group service in each. */
    public final class Allocated implements EventHandler<AllocatedEvaluator> {
        @Override
        public void onNext(AllocatedEvaluator evaluator) {
            evaluator.submitContextAndService(groups.getContextConfiguration(), groups.getServiceConfiguration());
        }
    }

    /** Starts the master in the first context, and a slave in each of the others. */
    public final class Active implements EventHandler<ActiveContext> {
        @Override
        public void onNext(ActiveContext context) {
            int slave = submitted.getAndIncrement() - 1;
            Configuration task = Tang.Factory.getTang()
                    .newConfigurationBuilder(TaskConfiguration.CONF
                            .set(TaskConfiguration.IDENTIFIER, slave < 0 ? Rounds.MASTER : "SlaveTask-" + slave)
                            .set(TaskConfiguration.TASK, slave < 0 ? RoundMaster.class : RoundSlave.class)
                            .build())
                    .bindNamedParameter(Cases.class, cases)
                    .build();
            group.addTask(task);
            context.submitTask(groups.getTaskConfiguration(task));
        }
    }

    /** Saves the master's timings. */
    public final class Completed implements EventHandler<CompletedTask> {
        @Override
        public void onNext(CompletedTask task) {
            try {
                if (task.getId().equals(Rounds.MASTER)) {
                    Files.move(Files.write(Path.of(report + ".part"), task.get()), report);
                }
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }
}
