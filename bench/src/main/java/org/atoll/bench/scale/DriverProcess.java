package org.atoll.bench.scale;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import org.apache.reef.tang.Configuration;
import org.atoll.core.internal.control.ResultStore;
import org.atoll.core.internal.net.Daemon;
import org.atoll.core.internal.net.Network;
import org.atoll.core.internal.net.PortRange;
import org.atoll.driver.internal.client.RuntimeKind;
import org.atoll.driver.internal.coordinator.Coordinator;
import org.atoll.driver.internal.monitoring.rpc.JobService;
import org.atoll.driver.internal.plan.JobPlan;
import org.atoll.driver.internal.reef.TangJson;
import org.atoll.driver.internal.runtime.JobRequest;
import org.atoll.driver.internal.runtime.JobRuntime;
import org.atoll.driver.internal.runtime.local.LocalRuntime;
import org.atoll.driver.internal.spec.JobSpec;
import org.atoll.parameters.Workers;

/**
 * A job's driver whose evaluators are somebody else's to play. It is all of a real one but REEF: the plan, the tasks'
 * configurations, the membership, the ports and the status.
 *
 * <p>It prints its client port, and then each attempt's evaluator and configuration, a line each. It reads the ids of
 * evaluators that have died, and ends with its input.
 */
public final class DriverProcess implements JobRuntime.Evaluators {
    private final CompletableFuture<Coordinator> coordinator = new CompletableFuture<>();

    /** As REEF's calls have a thread of their own. */
    private final Executor calls = Executors.newSingleThreadExecutor(work -> Daemon.create("calls", work));

    private int granted;

    /** Takes the number of workers, the input, and a folder that holds the secret. */
    public static void main(String[] arguments) throws IOException {
        Path folder = Path.of(arguments[2]);
        Network network = ScaleSuite.network(folder);
        JobPlan plan;
        try (JobRequest request = new JobRequest(spec(arguments[0], arguments[1]), RuntimeKind::stillRuns)) {
            plan = request.plan("scale", LocalRuntime::stage);
        }
        ResultStore results = new ResultStore(folder.resolve("results"));
        JobService service = JobService.start(plan.id(), plan.title(), network, folder.resolve("journal"), results);
        System.out.println(service.address());
        BufferedReader deaths = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        // The clock starts with this line.
        deaths.readLine();
        DriverProcess evaluators = new DriverProcess();
        Coordinator coordinator =
                new Coordinator(plan, network, evaluators, results, service::record, service::finish).start();
        evaluators.coordinator.complete(coordinator);
        service.attach(coordinator);
        deaths.lines().forEach(evaluator -> coordinator.evaluatorLost(evaluator, "it was killed"));
        Runtime.getRuntime().halt(0);
    }

    private static JobSpec spec(String workers, String input) {
        return new JobSpec(
                new JobSpec.Program(RejoiningTask.class.getName(), null, null, false, List.of(), List.of(), List.of()),
                new JobSpec.Bindings(Map.of(Workers.class.getName(), workers), List.of(), List.of()),
                new JobSpec.Data(List.of(input), null, false, Map.of(), Map.of(), Map.of(), null, false),
                new JobSpec.Placement(
                        "local",
                        null,
                        "scale",
                        List.of(),
                        List.of(),
                        List.of(),
                        new JobSpec.Cluster(null, null, Map.of(), null, List.of(), List.of()),
                        false),
                new JobSpec.Processes(null, List.of(), Map.of(), Map.of(), null, PortRange.ANY));
    }

    @Override
    public void request(int count) {
        calls.execute(() -> {
            for (int i = 0; i < count; i++, granted++) {
                coordinator.join().evaluatorAllocated("evaluator-" + granted, "host-" + granted, "log");
            }
        });
    }

    @Override
    public void start(String evaluator, String task, Configuration configuration) {
        calls.execute(() -> System.out.println(evaluator + " " + new TangJson().toString(configuration)));
    }

    @Override
    public void release(String evaluator, Duration grace) {}

    @Override
    public void releaseAll(Duration grace, Runnable then) {
        then.run();
    }
}
