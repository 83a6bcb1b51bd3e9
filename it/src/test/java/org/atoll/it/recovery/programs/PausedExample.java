package org.atoll.it.recovery.programs;

import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import javax.inject.Inject;
import org.apache.reef.tang.Injector;
import org.apache.reef.tang.Tang;
import org.apache.reef.tang.annotations.Name;
import org.apache.reef.tang.annotations.NamedParameter;
import org.apache.reef.tang.annotations.Parameter;
import org.apache.reef.task.Task;
import org.atoll.operators.Elastic;
import org.atoll.operators.Group;
import org.atoll.tasks.Reporter;
import org.atoll.tasks.Shards;

/** Runs an example of the jar with its default parameters, and holds it in its 50th iteration until a file exists. */
public final class PausedExample implements Task {
    public static final String PAUSED = "paused";

    private static final long ITERATION = 50;
    private static final long LIMIT_SECONDS = 60;

    @NamedParameter(doc = "The example's class.", short_name = "example")
    static final class ExampleClass implements Name<String> {}

    @NamedParameter(doc = "The file that lets the example go on.", short_name = "gate")
    static final class Gate implements Name<String> {}

    private final Injector injector = Tang.Factory.getTang().newInjector();
    private final Reporter reporter;
    private final String example;
    private final Path gate;

    @Inject
    PausedExample(
            Elastic elastic,
            Group group,
            Shards shards,
            Reporter reporter,
            @Parameter(ExampleClass.class) String example,
            @Parameter(Gate.class) String gate) {
        this.reporter = reporter;
        this.example = example;
        this.gate = Path.of(gate);
        injector.bindVolatileInstance(Elastic.class, elastic);
        injector.bindVolatileInstance(Group.class, group);
        injector.bindVolatileInstance(Shards.class, shards);
    }

    @Override
    public byte[] call(byte[] memento) throws Exception {
        Object pausing = Proxy.newProxyInstance(
                Reporter.class.getClassLoader(), new Class<?>[] {Reporter.class}, (proxy, method, arguments) -> {
                    if (method.getName().equals("iteration") && arguments[0].equals(ITERATION)) {
                        pause();
                    }
                    return method.invoke(reporter, arguments);
                });
        injector.bindVolatileInstance(Reporter.class, (Reporter) pausing);
        return injector.getInstance(Class.forName(example).asSubclass(Task.class))
                .call(memento);
    }

    private void pause() throws InterruptedException, TimeoutException {
        reporter.err(PAUSED);
        long deadlineNanos = System.nanoTime() + TimeUnit.SECONDS.toNanos(LIMIT_SECONDS);
        while (!Files.exists(gate)) {
            if (System.nanoTime() - deadlineNanos > 0) {
                throw new TimeoutException("Nobody made " + gate);
            }
            Thread.sleep(25);
        }
    }
}
