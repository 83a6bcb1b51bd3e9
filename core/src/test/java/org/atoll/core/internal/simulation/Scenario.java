package org.atoll.core.internal.simulation;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.atoll.core.internal.healing.LogLimit;
import org.atoll.core.internal.healing.Operator;
import org.atoll.core.internal.healing.Operators;
import org.atoll.core.internal.membership.GroupPlan;
import org.atoll.core.internal.membership.JobMode;
import org.atoll.core.internal.membership.MembershipConfig;
import org.atoll.core.internal.membership.Timeouts;
import org.atoll.core.internal.shards.ShardPlacement;
import org.atoll.core.internal.spec.GroupSpec;
import org.atoll.core.internal.spec.OperatorSpec;
import org.atoll.core.internal.spec.OperatorSpec.Kind;
import org.atoll.core.internal.topology.Topology;
import org.atoll.core.internal.view.TaskIds;
import org.atoll.operators.Op;
import org.jspecify.annotations.Nullable;

/**
 * A job and its program. All tasks follow one script, so a newcomer knows what to call from its sequence number alone.
 *
 * @param faults how many may strike; after that the job must end
 */
record Scenario(
        long seed,
        Use use,
        MembershipConfig shape,
        GroupSpec group,
        List<Step> script,
        LogLimit logLimit,
        Sizes sizes,
        int faults) {
    static final int MAX_MEMBERS = 64;
    static final String GROUP = "Simulated";
    static final Timeouts TIMEOUTS = new Timeouts(2000, 60_000, 120_000, 2000, 0);

    /** What the program communicates with. */
    enum Use {
        NAMED,
        /** Named operators, and the strict group for the task's rank alone. */
        NAMED_WITH_RANK,
        /** The strict group alone, whatever named groups the job declares. */
        GROUP,
        /** The strict group, and updates of named groups. */
        BOTH,
        /** {@code Elastic}, whatever named groups the job declares. */
        ELASTIC,
        /** {@code Elastic} with partitions. */
        PARTITIONS;

        boolean isElastic() {
            return this == ELASTIC || this == PARTITIONS;
        }
    }

    /** One operation of the script. */
    record Step(int index, OperatorSpec operator, boolean ordered) {
        /** To reduce in a given order, every member needs every value. */
        boolean gathersInstead() {
            return ordered && operator.kind() == Kind.ALL_REDUCE;
        }

        /** Returns whether the result is each contributor's own value, in the contributors' order. */
        boolean keepsValuesApart() {
            Kind kind = operator.kind();
            return kind == Kind.GATHER || kind == Kind.ALL_GATHER || (ordered && kind != Kind.REDUCE_SCATTER);
        }

        /** Returns whether the values are {@link Terms} rather than {@link Token}s. */
        boolean sums() {
            return Terms.SUM.equals(operator.function()) && !gathersInstead();
        }
    }

    /** How big a job is. Few are crowded or bulky, and those are short, since they cost the most. */
    private record Scale(int workers, int steps, Sizes sizes, Topology topology) {
        /** Values that are long enough for one host to reduce them in tiles, and to read them in place. */
        static Scale tiled(SplittableRandom random) {
            Topology topology = new Topology(Topology.Kind.AUTO, 0);
            return new Scale(
                    2 + random.nextInt(3),
                    4 + random.nextInt(6),
                    Sizes.bulk(random).onOneHost(),
                    topology);
        }

        static Scale random(SplittableRandom random, int usualWorkers, int usualSteps) {
            Topology topology = random.nextInt(3) == 0
                    ? new Topology(Topology.Kind.AUTO, 0)
                    : new Topology(Topology.Kind.values()[random.nextInt(4)], random.nextInt(4));
            int few = 1 + random.nextInt(usualWorkers);
            return switch (random.nextInt(200)) {
                case 0 -> {
                    int many = Math.min(MAX_MEMBERS - 1, 9 + random.nextInt(MAX_MEMBERS));
                    yield new Scale(many, 2 + random.nextInt(4), Sizes.crowded(random), topology);
                }
                case 1, 2 -> new Scale(few, 2 + random.nextInt(6), Sizes.bulk(random), topology);
                default ->
                    new Scale(few, 3 + random.nextInt(1 + random.nextInt(usualSteps)), Sizes.random(random), topology);
            };
        }
    }

    /** Returns the group's operators as the protocol sees them. */
    List<Operator> operators() {
        return Operators.of(
                group,
                operator -> Terms.SUM.equals(operator.function()) ? Terms::add : Token::concatenate,
                operator -> Terms.SUM.equals(operator.function()) ? Op.SUM : null);
    }

    static Scenario random(long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        return seed % 3 == 2 || hasPartitions(seed) ? strict(seed, random) : named(seed, random);
    }

    /** Half of those save checkpoints. */
    private static boolean hasPartitions(long seed) {
        return seed % 24 == 0 || seed % 24 == 9;
    }

    private static Scenario named(long seed, SplittableRandom random) {
        Scale scale = Scale.random(random, 8, 42);
        boolean hasMaster = random.nextInt(4) > 0;
        List<OperatorSpec> operators = new ArrayList<>();
        if (hasMaster) {
            addRooted(operators, TaskIds.MASTER);
            if (random.nextInt(4) == 0) {
                addRooted(operators, TaskIds.slave(0));
            }
        }
        Stream.of(Kind.ALL_REDUCE, Kind.ALL_GATHER, Kind.REDUCE_SCATTER).forEach(kind -> operators.add(of(kind, null)));
        operators.add(sum(Kind.ALL_REDUCE, null));
        List<Step> script = new ArrayList<>();
        while (script.size() < scale.steps) {
            if (hasMaster && random.nextInt(3) == 0) {
                script.add(new Step(0, operators.get(0), false));
                script.add(new Step(1, operators.get(1), false));
            } else {
                int index = random.nextInt(operators.size());
                script.add(new Step(index, operators.get(index), random.nextInt(3) == 0));
            }
        }
        int workers = scale.workers;
        return of(
                seed,
                random.nextInt(3) == 0 ? Use.NAMED_WITH_RANK : Use.NAMED,
                hasMaster,
                workers,
                random.nextInt(4) == 0 ? 1 + random.nextInt(workers) : 0,
                new GroupSpec(GROUP, scale.topology, operators),
                script,
                new LogLimit(1 + random.nextInt(8), 1 + random.nextInt(400)),
                scale.sizes,
                random.nextInt(9));
    }

    /** A loop of steps on the strict group, beside up to three named groups of all tasks or of the first few. */
    private static Scenario strict(long seed, SplittableRandom random) {
        boolean hasMaster = random.nextBoolean();
        Scale scale = seed % 96 == 2 ? Scale.tiled(random) : Scale.random(random, 5, 30);
        int workers = scale.workers;
        OperatorSpec sum = of(Kind.ALL_REDUCE, null);
        GroupSpec spec = new GroupSpec(GROUP, scale.topology, List.of(sum));
        List<GroupPlan> groups = new ArrayList<>();
        for (int count = random.nextInt(4); groups.size() < count; ) {
            Set<String> members = random.nextInt(3) == 0
                    ? Set.copyOf(JobMode.of(hasMaster, false).tasks(1 + random.nextInt(workers)))
                    : null;
            groups.add(new GroupPlan(
                    new GroupSpec(GROUP + groups.size(), spec.topology(), spec.operators()), workers, members));
        }
        int minWorkers = random.nextInt(4) == 0 ? 1 + random.nextInt(workers) : 0;
        Use use = !groups.isEmpty() && random.nextBoolean() ? Use.BOTH : Use.GROUP;
        return new Scenario(
                seed,
                hasPartitions(seed) ? Use.PARTITIONS : seed % 6 == 5 ? Use.ELASTIC : use,
                new MembershipConfig(
                        JobMode.of(hasMaster, false),
                        workers,
                        minWorkers,
                        Integer.MAX_VALUE,
                        groups,
                        shards(),
                        spec.topology()),
                spec,
                Collections.nCopies(scale.steps, new Step(0, sum, false)),
                LogLimit.DEFAULT,
                scale.sizes,
                random.nextInt(9));
    }

    /** A job with a master, in which nothing goes wrong unless the test makes it. */
    static Scenario withoutFaults(int workers, Topology topology, Kind... kinds) {
        List<OperatorSpec> operators = new ArrayList<>();
        addRooted(operators, TaskIds.MASTER);
        operators.add(of(Kind.ALL_REDUCE, null));
        List<Kind> declared = operators.stream().map(OperatorSpec::kind).toList();
        List<Step> script = Stream.of(kinds)
                .map(kind -> new Step(declared.indexOf(kind), operators.get(declared.indexOf(kind)), false))
                .toList();
        return of(
                0,
                Use.NAMED,
                true,
                workers,
                0,
                new GroupSpec(GROUP, topology, operators),
                script,
                LogLimit.DEFAULT,
                Sizes.AMPLE,
                0);
    }

    private static Scenario of(
            long seed,
            Use use,
            boolean hasMaster,
            int workers,
            int minWorkers,
            GroupSpec group,
            List<Step> script,
            LogLimit logLimit,
            Sizes sizes,
            int faults) {
        MembershipConfig shape = new MembershipConfig(
                JobMode.of(hasMaster, false),
                workers,
                minWorkers,
                Integer.MAX_VALUE,
                List.of(new GroupPlan(group, workers, null)),
                shards(),
                group.topology());
        return new Scenario(seed, use, shape, group, script, logLimit, sizes, faults);
    }

    private static List<ShardPlacement> shards() {
        return IntStream.range(0, 12)
                .mapToObj(shard -> new ShardPlacement(100 + shard, List.of(), ""))
                .toList();
    }

    private static void addRooted(List<OperatorSpec> operators, String root) {
        Stream.of(Kind.BROADCAST, Kind.REDUCE, Kind.SCATTER, Kind.GATHER)
                .forEach(kind -> operators.add(of(kind, root)));
        operators.add(sum(Kind.REDUCE, root));
    }

    private static OperatorSpec sum(Kind kind, @Nullable String root) {
        return new OperatorSpec(Terms.SUM + kind + root, kind, root, Token.CODEC, Terms.SUM);
    }

    private static OperatorSpec of(Kind kind, @Nullable String root) {
        return new OperatorSpec(kind.name() + root, kind, root, Token.CODEC, Token.CONCATENATE);
    }
}
