package org.atoll.tasks;

import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.apache.reef.tang.Injector;
import org.apache.reef.tang.Tang;
import org.apache.reef.tang.exceptions.InjectionException;
import org.atoll.core.internal.shards.ShardPlacement;
import org.atoll.parameters.Cores;
import org.atoll.tasks.internal.input.InputPlan;
import org.atoll.tasks.internal.shards.Assignment;
import org.atoll.tasks.internal.shards.ShardCache;
import org.atoll.tasks.internal.shards.ShardDirectory;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** One evaluator, on which a test starts attempts that read real files. */
abstract class ShardsFixture {
    @TempDir
    Path folder;

    final List<String> warnings = new CopyOnWriteArrayList<>();

    final FixedAssignment assignment = new FixedAssignment();
    ShardCache cache;

    @BeforeEach
    void startEvaluator() throws InjectionException {
        cache = Tang.Factory.getTang().newInjector().getInstance(ShardCache.class);
    }

    static final class FixedAssignment implements Assignment {
        List<Integer> current = List.of();
        final Map<Integer, Long> sizes = new ConcurrentHashMap<>();
        long capacity;
        boolean hasInput;

        @Override
        public boolean hasInput() {
            return hasInput;
        }

        @Override
        public List<Integer> current() {
            return current;
        }

        @Override
        public void loaded(int shard, long heapBytes) {
            sizes.put(shard, heapBytes);
        }

        @Override
        public void capacity(long heapBytes) {
            capacity = heapBytes;
        }
    }

    Shards twoShards() throws Exception {
        Shards shards = all(
                null,
                Files.writeString(folder.resolve("data"), "1\n".repeat(4000)).toString());
        assignment.current = List.of(0, 1);
        return shards;
    }

    /** Starts an attempt that holds every shard of the input. */
    Shards all(String format, String... paths) throws InjectionException {
        InputPlan plan = InputPlan.of(List.of(paths), format, false, 2, loader());
        assignment.current = IntStream.range(0, plan.shards().size()).boxed().toList();
        assignment.hasInput = !plan.shards().isEmpty();
        Injector injector = Tang.Factory.getTang().newInjector(plan.configuration());
        injector.bindVolatileInstance(Assignment.class, assignment);
        injector.bindVolatileInstance(ShardCache.class, cache);
        injector.bindVolatileInstance(ShardDirectory.class, directory(plan));
        injector.bindVolatileInstance(
                Reporter.class, answering(Reporter.class, (proxy, warn, words) -> warnings.add((String) words[0])));
        injector.bindVolatileInstance(
                JobInfo.class,
                answering(
                        JobInfo.class,
                        (proxy, method, none) -> method.getName().equals("task")
                                ? JobInfo.slave(0)
                                : plan.shards().size()));
        injector.bindVolatileParameter(Cores.class, 2);
        return injector.getInstance(Shards.class);
    }

    /** Describes a plan's shards, as a job's driver does. */
    static ShardDirectory directory(InputPlan plan) {
        return (first, most) -> plan.shards().stream()
                .skip(first)
                .limit(most)
                .map(ShardPlacement::description)
                .toList();
    }

    private static <T> T answering(Class<T> type, InvocationHandler answer) {
        return type.cast(Proxy.newProxyInstance(loader(), new Class<?>[] {type}, answer));
    }

    static ClassLoader loader() {
        return ShardsTest.class.getClassLoader();
    }

    static String text(Shard shard) throws IOException {
        try (InputStream in = shard.open()) {
            return new String(in.readAllBytes(), StandardCharsets.UTF_8);
        }
    }
}
