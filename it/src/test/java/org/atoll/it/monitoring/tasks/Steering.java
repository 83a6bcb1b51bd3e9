package org.atoll.it.monitoring.tasks;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import org.atoll.driver.Job;
import org.atoll.driver.JobClient;
import org.atoll.driver.JobEvent;
import org.atoll.driver.JobResult;
import org.atoll.examples.broadcast.BroadcastGroup;
import org.atoll.parameters.Workers;

/** Does through the API what the commands do, and prints what it finds. */
public final class Steering {
    private Steering() {}

    public static void main(String[] arguments) throws Exception {
        BlockingQueue<JobEvent> events = new LinkedBlockingQueue<>();
        Job job = Job.of("org.atoll.examples.broadcast.SlaveTask")
                .master("org.atoll.examples.broadcast.MasterTask")
                .groups(BroadcastGroup.class)
                .set("Rounds", "100000000")
                .set(Workers.class, 1)
                .runtime("threads")
                .name("steered");
        CompletableFuture<JobResult> result = job.start(events::add);
        await(events, JobEvent.Iteration.class);
        JobClient.Summary listed = JobClient.list().get(0);
        System.out.println(listed.name() + " " + listed.state());
        try (JobClient client = JobClient.find(listed.id())) {
            client.scale(2);
            System.out.println("scaled " + (await(events, JobEvent.Scaled.class).workers() == 2));
            System.out.println("status " + client.status().contains("\"workers\":2"));
            List<String> lines = new ArrayList<>();
            client.logs("driver", 10, false, lines::add);
            System.out.println("logs " + lines.get(0).contains("driver.log"));
            client.kill();
        }
        System.out.println("exit " + result.get().exitStatus());
        System.out.println("cleaned " + JobClient.clean(Duration.ZERO).size() + ", left "
                + JobClient.list().size());

        events.clear();
        result = job.start(events::add);
        await(events, JobEvent.Iteration.class);
        result.cancel(true);
        System.out.println("cancelled "
                + await(events, JobEvent.JobFinished.class).state().name().toLowerCase(Locale.ROOT));
    }

    /** The test that runs this limits the wait. */
    private static <E extends JobEvent> E await(BlockingQueue<JobEvent> events, Class<E> kind)
            throws InterruptedException {
        while (true) {
            JobEvent event = events.take();
            if (kind.isInstance(event)) {
                return kind.cast(event);
            }
        }
    }
}
