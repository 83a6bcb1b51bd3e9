package org.atoll.operators.internal.named;

import java.io.Closeable;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import org.apache.reef.tang.annotations.Name;
import org.atoll.core.internal.collective.Participants;
import org.atoll.core.internal.healing.ArrayPool;
import org.atoll.core.internal.healing.Call;
import org.atoll.core.internal.healing.Delivery;
import org.atoll.core.internal.healing.HealingGroup;
import org.atoll.core.internal.healing.HealingMember;
import org.atoll.core.internal.healing.LogLimit;
import org.atoll.core.internal.healing.Operator;
import org.atoll.core.internal.healing.Operators;
import org.atoll.core.internal.spec.GroupSpec;
import org.atoll.core.internal.spec.OperatorSpec;
import org.atoll.core.internal.transport.Transport;
import org.atoll.core.internal.view.Member;
import org.atoll.core.internal.view.Progress;
import org.atoll.core.internal.view.TaskIds;
import org.atoll.core.internal.view.View;
import org.atoll.operators.GroupException;
import org.jspecify.annotations.Nullable;

/**
 * One task's side of a named group: it knows the operators and the latest views, and runs calls on the {@link
 * HealingGroup}. The program calls it from one thread at a time, and the driver's messages arrive on another.
 */
public final class NamedGroup implements Closeable {
    /** How many past views can still give meaning to a list of counts. */
    private static final int REMEMBERED_VIEWS = 64;

    /** What a group needs from its task. */
    public interface TaskServices {
        /** Returns the task's one instance of a codec or a reduce function. */
        Object instance(String className);

        /** Tells the driver that the task has begun to call a group's operators, and so is ready to join it. */
        void ready(String group);

        /** Hears of each call of an operator before it is made, and may throw to refuse it. */
        void calling(String group, OperatorSpec operator, Call call);

        /** Hears of a result that is made of these members' values, and may throw to withhold it. */
        void combined(String group, OperatorSpec operator, List<String> contributors);

        /** Reports what went wrong while the program was outside any call. */
        void fault(RuntimeException fault);
    }

    private final String task;
    private final GroupSpec spec;
    private final TaskServices host;
    private final HealingGroup healing;
    /** Newest first. */
    private final Deque<View> views = new ArrayDeque<>();

    private volatile List<String> contributors = List.of();
    private volatile @Nullable Thread lastCaller;

    public NamedGroup(String task, GroupSpec spec, Transport transport, TaskServices host) {
        this.task = task;
        this.spec = spec;
        this.host = host;
        views.add(View.empty(spec.name()));
        List<Operator> operators =
                Operators.of(spec, operator -> new Values<>(operator, host)::combine, Values::elementWise);
        healing = new HealingGroup(
                spec.name(),
                new HealingMember.GroupConfig(
                        task, spec.topology(), operators, LogLimit.DEFAULT, Participants.CHUNK_BYTES),
                transport,
                host::fault);
    }

    public GroupSpec spec() {
        return spec;
    }

    /** Applies the driver's next view. */
    public void change(int view, List<Member> joined, List<String> left) {
        View next;
        synchronized (views) {
            next = views.getFirst().next(view, joined, left);
            views.addFirst(next);
            if (views.size() > REMEMBERED_VIEWS) {
                views.removeLast();
            }
        }
        healing.offer(next);
    }

    /** Returns the members of the latest view in rank order, once this task is one of them. */
    public List<String> members() throws InterruptedException {
        return call(this::participants);
    }

    /** Returns the same members with their addresses, less any that have left meanwhile. */
    public View membersView() throws InterruptedException {
        Set<String> members = Set.copyOf(members());
        synchronized (views) {
            View latest = views.getFirst();
            return new View(
                    latest.group(),
                    latest.number(),
                    latest.members().stream()
                            .filter(each -> members.contains(each.task()))
                            .toList());
        }
    }

    /** Returns the tasks whose values are in the last combined result, sorted. */
    public List<String> contributors() {
        return contributors.stream().sorted().toList();
    }

    /** Returns the number of the next operation, if this task is a member and no other thread makes the calls. */
    public OptionalLong nextOperation() throws InterruptedException {
        Thread caller = lastCaller;
        boolean mine = caller == null || caller.equals(Thread.currentThread());
        synchronized (views) {
            if (!mine || views.getFirst().number() == 0) {
                return OptionalLong.empty();
            }
        }
        return OptionalLong.of(healing.call(() -> healing.read(HealingMember::sequence)));
    }

    /** Returns the operations that the program has finished, counting those before its first. */
    public long finished() {
        return healing.finished();
    }

    public @Nullable Progress progress() {
        return healing.progress();
    }

    /** Notes that the program has returned. */
    public void retire() {
        healing.retire();
    }

    public void abort(String reason) {
        healing.fail(new GroupException(reason));
    }

    @Override
    public void close() {
        healing.close();
    }

    /** Finds an operator, and checks that it is of the kind and that this task has the part that it asks for. */
    <T> OperatorEnd<T> end(
            Class<? extends Name<String>> group,
            Class<? extends Name<String>> name,
            OperatorSpec.Kind kind,
            boolean asRoot) {
        List<OperatorSpec> operators = spec.operators();
        for (int index = 0; index < operators.size(); index++) {
            OperatorSpec operator = operators.get(index);
            if (operator.name().equals(name.getName()) && operator.kind() == kind) {
                if (operator.root() != null && task.equals(operator.root()) != asRoot) {
                    throw wrongEnd(operator, asRoot);
                }
                return new OperatorEnd<>(this, group, name, 2 * index, new Values<>(operator, host));
            }
        }
        throw new GroupException("Group " + spec.name() + " has no " + kind + " named " + name.getName() + "; it has "
                + operators.stream().map(OperatorSpec::label).toList());
    }

    private GroupException wrongEnd(OperatorSpec operator, boolean asRoot) {
        String fault = task + " asked for the wrong end of " + operator.label() + ", whose root is " + operator.root();
        if (!TaskIds.MASTER.equals(operator.root())) {
            return new GroupException(fault);
        }
        return new GroupException(fault + ". That is the " + (asRoot ? "master's" : "slaves'")
                + " end, so check that the classes of --master and --task are not swapped");
    }

    String task() {
        return task;
    }

    int view() {
        synchronized (views) {
            return views.getFirst().number();
        }
    }

    <T> T call(HealingGroup.Turn<T> turn) throws InterruptedException {
        host.ready(spec.name());
        lastCaller = Thread.currentThread();
        return healing.call(turn);
    }

    Delivery perform(int operator, Call call) throws InterruptedException {
        // Each operator has two forms, the usual one and the ordered one.
        host.calling(spec.name(), spec.operators().get(operator / 2), call);
        return healing.perform(operator, call);
    }

    /** Only inside {@link #call}. */
    List<String> participants() {
        return healing.read(HealingMember::participants);
    }

    ArrayPool pool() {
        return healing.pool();
    }

    void combined(int operator, List<String> tasks) {
        host.combined(spec.name(), spec.operators().get(operator / 2), tasks);
        include(tasks);
    }

    void include(List<String> tasks) {
        contributors = tasks;
    }

    /**
     * Returns whom a list of counts is meant for: the members, sorted, of the latest view that had that many. The
     * program may have counted them just before a death, and a survivor is to see no exception.
     */
    List<String> countedMembers(int count, boolean includeSelf) {
        synchronized (views) {
            for (View each : views) {
                if (each.members().size() == (includeSelf ? count : count + 1)) {
                    return each.tasks().stream()
                            .filter(member -> includeSelf || !member.equals(task))
                            .sorted()
                            .toList();
                }
            }
            throw new IllegalArgumentException(count + " counts do not match the members "
                    + views.getFirst().tasks());
        }
    }
}
