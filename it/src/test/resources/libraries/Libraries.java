package demo;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.Serializable;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.ServiceLoader;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.FutureTask;
import javax.inject.Inject;
import org.apache.commons.cli.DefaultParser;
import org.apache.commons.cli.Option;
import org.apache.commons.cli.Options;
import org.apache.commons.lang3.SerializationUtils;
import org.apache.hadoop.mapreduce.lib.input.TextInputFormat;
import org.apache.reef.io.network.group.api.driver.GroupCommDriver;
import org.apache.reef.io.network.group.api.operators.Reduce;
import org.apache.reef.io.serialization.SerializableCodec;
import org.apache.reef.tang.Tang;
import org.apache.reef.tang.annotations.Name;
import org.apache.reef.tang.annotations.NamedParameter;
import org.apache.reef.tang.annotations.Parameter;
import org.apache.reef.tang.formats.CommandLine;
import org.apache.reef.task.Task;
import org.atoll.driver.GroupDefinition;
import org.atoll.driver.RootlessOperators;
import org.atoll.tasks.ElasticGroups;
import org.atoll.tasks.Shard;
import org.atoll.tasks.Shards;
import org.slf4j.LoggerFactory;

/** Is compiled against other versions of Atoll's libraries. Each of its parts throws if it gets Atoll's. */
public final class Libraries implements Task {
    /** The task whose result this one returns. */
    @NamedParameter(default_class = Done.class)
    public static final class Then implements Name<Task> {}

    @NamedParameter
    public static final class Everyone implements Name<String> {}

    @NamedParameter
    public static final class Total implements Name<String> {}

    record Count(long value) implements Serializable {}

    /** A service that the jar provides. */
    public interface Plugin {}

    public static final class Provided implements Plugin {
        @Inject
        public Provided() {}
    }

    private final ElasticGroups groups;
    private final Shards shards;
    private final Task then;

    @Inject
    Libraries(ElasticGroups groups, Shards shards, @Parameter(Then.class) Task then) {
        this.groups = groups;
        this.shards = shards;
        this.then = then;
    }

    @Override
    public byte[] call(byte[] memento) throws Exception {
        checkClasses();
        FutureTask<?> inCommonPool = new FutureTask<>(Libraries::checkClasses, null);
        ForkJoinPool.commonPool().execute(inCommonPool);
        inCommonPool.get();
        long[] rows = {0};
        for (Shard shard : shards.current()) {
            shard.read((offset, line) -> rows[0]++);
        }
        Count total = groups.getCommunicationGroup(Everyone.class)
                .<Count>allReduce(Total.class)
                .apply(new Count(rows[0]));
        LoggerFactory.getLogger(Libraries.class).info("{} rows", total.value());
        return then.call(memento);
    }

    static void checkClasses() {
        try {
            check(new ObjectMapper().version().toString().equals("2.9.10"), "Jackson");
            // Neither the builder nor the parser is in Atoll's commons-cli.
            Options options = new Options().addOption(Option.builder("v").build());
            check(new DefaultParser().parse(options, new String[] {"-v"}).hasOption("v"), "commons-cli");
            var builder = Tang.Factory.getTang().newConfigurationBuilder();
            List<Option> seen = new ArrayList<>();
            new CommandLine(builder)
                    .addCommandLineOption(Option.builder("v").build(), seen::add)
                    .processCommandLine(new String[] {"-v"});
            check(seen.size() == 1, "commons-cli in Tang");
            // Only atoll.jar has this library.
            Count copy = SerializationUtils.deserialize(SerializationUtils.serialize(new Count(7)));
            check(copy.value() == 7, "commons-lang3");
            check(ServiceLoader.load(Plugin.class).stream().count() == 1, "ServiceLoader");
            Plugin made = Tang.Factory.getTang().newInjector().getInstance(Provided.class);
            check(made.getClass() == Provided.class, "Tang");
        } catch (Exception e) {
            throw new IllegalStateException(e);
        }
    }

    private static void check(boolean holds, String what) {
        if (!holds) {
            throw new IllegalStateException("Wrong " + what);
        }
    }

    public static final class Done implements Task {
        @Inject
        Done() {}

        @Override
        public byte[] call(byte[] memento) {
            return "done".getBytes(StandardCharsets.UTF_8);
        }
    }

    public static final class Groups implements GroupDefinition {
        @Inject
        Groups() {}

        @Override
        public void define(GroupCommDriver driver, int tasks) {
            checkClasses();
            var group = driver.newCommunicationGroup(Everyone.class, tasks);
            RootlessOperators.addAllReduce(group, Total.class, SerializableCodec.class, Add.class);
            group.finalise();
        }
    }

    public static final class Add implements Reduce.ReduceFunction<Count> {
        @Inject
        Add() {}

        @Override
        public Count apply(Iterable<Count> counts) {
            checkClasses();
            long sum = 0;
            for (Count count : counts) {
                sum += count.value();
            }
            return new Count(sum);
        }
    }

    public static final class Lines extends TextInputFormat {
        public Lines() {
            checkClasses();
        }
    }
}
