package org.atoll.driver.internal.simulation;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.atoll.driver.internal.membership.AttemptId;
import org.atoll.driver.internal.membership.Event;
import org.atoll.operators.internal.healing.Frame;
import org.atoll.operators.internal.healing.HealingMember;
import org.atoll.operators.internal.healing.Seating;
import org.atoll.operators.internal.named.GroupSpec;
import org.atoll.operators.internal.named.NamedGroup;
import org.atoll.operators.internal.net.Address;
import org.atoll.operators.internal.view.Clock;
import org.atoll.operators.internal.view.Member;
import org.atoll.tasks.internal.control.Holdings;
import org.atoll.tasks.internal.control.Report;
import org.atoll.tasks.internal.control.ToDriver;
import org.atoll.tasks.internal.control.ToTask;
import org.jspecify.annotations.Nullable;

/** One attempt: a process that can stall or die, with the real {@link HealingMember} on a transport in memory. */
final class SimulatedTask implements NamedGroup.Host {
    private record Letter(int view, int fromRank, byte[] header, byte[] body) {}

    final AttemptId id;
    final Holdings holdings = new Holdings();
    final Map<Frame.Type, Integer> framesSent = new TreeMap<>();

    long bodyBytesSent;
    boolean ended;
    boolean retired;
    boolean changesExist;
    Seating seating = Seating.empty(Scenario.GROUP);

    @Nullable
    HealingMember member;

    private final World world;
    private final String evaluator;
    private final Program program;
    /** Frames of views that this task has not heard of yet. */
    private final List<Letter> early = new ArrayList<>();
    /** What a stalled process has yet to do, in order. */
    private final Deque<Runnable> backlog = new ArrayDeque<>();

    private final Set<List<Object>> reportedLinks = new HashSet<>();
    private boolean connected;
    private boolean dead;
    private boolean stalled;
    private boolean acknowledging;
    private boolean replaying;

    SimulatedTask(World world, AttemptId id, String evaluator) {
        this.world = world;
        this.id = id;
        this.evaluator = evaluator;
        program = new Program(world, this);
    }

    /** Does something in this process, once it is not stalled, and then whatever that has made possible. */
    void act(Runnable work) {
        if (stalled) {
            backlog.add(work);
        } else if (!ended) {
            work.run();
            if (!ended) {
                program.advance();
                acknowledgeSoon();
            }
        }
    }

    void start() {
        connected = true;
        tell(new ToDriver.Hello(id.task(), id.number(), 0, new Address(evaluator, 0), Long.MAX_VALUE));
        heartbeat();
    }

    void receive(ToTask message) {
        if (message instanceof ToTask.Start) {
            program.start();
        } else if (message instanceof ToTask.Deal deal) {
            if (world.sabotage == Sabotage.LATE_SHARDS && deal.group() != null) {
                world.timeline.after(20, () -> holdings.add(deal));
            } else {
                holdings.add(deal);
            }
        } else if (message instanceof ToTask.Changes changes) {
            changesExist = changes.exist();
        } else if (message instanceof ToTask.Updated) {
            program.updated();
        } else if (message instanceof ToTask.Reseat reseat) {
            install(seating.next(reseat.view(), reseat.joined(), reseat.left()));
        } else if (message instanceof ToTask.Stop) {
            hangUp();
            world.fromRuntime(new Event.Vacated(evaluator, null));
        }
    }

    void tell(ToDriver message) {
        world.toDriver(this, new Event.Message(id, message));
    }

    void fail() {
        if (connected && program.halt()) {
            world.happened.add("throw");
            tell(new ToDriver.Failed(ToDriver.Fault.ERROR, "thrown"));
        }
    }

    void stall(long millis) {
        if (!stalled) {
            stalled = true;
            world.timeline.after(millis, () -> {
                if (!ended && world.stopped.contains(id)) {
                    world.happened.add("woke up stale");
                }
                stalled = false;
                while (!stalled && !backlog.isEmpty()) {
                    act(backlog.remove());
                }
            });
        }
    }

    void die() {
        if (!dead && !ended) {
            world.log(() -> id + " dies");
            dead = true;
            hangUp();
            world.fromRuntime(new Event.Lost(evaluator, "killed"));
        }
    }

    Report report() {
        List<Clock> clocks = member == null
                ? List.of()
                : List.of(new Clock(Scenario.GROUP, seating.view(), member.clock(), program.waiting(), 0, 0, 0));
        return new Report(0, -1, Map.of(), clocks, 0, 0, 0);
    }

    @Override
    public Object instance(String className) {
        return Token.instance(className);
    }

    @Override
    public void ready() {
        tell(new ToDriver.Ready());
    }

    @Override
    public void fault(RuntimeException fault) {
        throw fault;
    }

    private void hangUp() {
        ended = true;
        if (connected) {
            world.toDriver(this, new Event.Disconnected(id));
        }
    }

    private void heartbeat() {
        tell(new ToDriver.Heartbeat(report()));
        world.timeline.after(Scenario.TIMEOUTS.periodMillis(), () -> act(this::heartbeat));
    }

    private void install(Seating next) {
        seating = next;
        if (member == null) {
            GroupSpec group = world.scenario.group();
            member = new HealingMember(
                    id.task(),
                    next,
                    group.topology(),
                    NamedGroup.operators(group, this),
                    world.scenario.logLimit(),
                    this::send);
            if (member.clock() > 0) {
                world.happened.add("join");
            }
        } else {
            replaying = true;
            member.install(next);
            replaying = false;
            world.mischief.atViewChange(this);
        }
        List<Letter> arrived = List.copyOf(early);
        early.clear();
        arrived.forEach(this::open);
    }

    private void acknowledgeSoon() {
        if (member != null && member.owesAcknowledgements() && !acknowledging) {
            acknowledging = true;
            world.timeline.after(
                    1,
                    () -> act(() -> {
                        acknowledging = false;
                        member.acknowledge();
                    }));
        }
    }

    private void send(int toRank, Frame honest) {
        if (replaying && world.sabotage == Sabotage.NO_REPLAY) {
            return;
        }
        int view = seating.view();
        int rank = rank();
        Frame frame = sabotaged(honest, toRank < rank);
        framesSent.merge(frame.type(), 1, Integer::sum);
        bodyBytesSent += frame.body().length;
        Member address = seating.seats().get(toRank).member();
        SimulatedTask peer = world.tasks.get(new AttemptId(address.task(), address.attempt()));
        world.log(() -> id + " to " + peer.id + " in view " + view + ": " + frame.type() + " " + frame.operation());
        if (frame.type() == Frame.Type.RECALL || (frame.type() == Frame.Type.RESULT && toRank < rank)) {
            world.happened.add(frame.type() == Frame.Type.RECALL ? "recall" : "result sent up");
        }
        Letter letter = new Letter(view, rank, frame.header(), frame.body());
        List<Object> link = List.of(id, peer.id, view);
        world.timeline.deliver(link, () -> {
            if (world.mischief.isCut(id, peer.id) || peer.ended) {
                reportLater(link, new ToDriver.Unreachable(Scenario.GROUP, view, peer.id.task(), "no answer"));
            } else if (!reportedLinks.contains(link) && !loses(link, view)) {
                peer.act(() -> peer.open(letter));
            }
        });
    }

    /** A link that its sender has closed, by dying or by leaving the view, may lose everything from some frame on. */
    private boolean loses(List<Object> link, int view) {
        return (ended || seating.view() > view) && world.random.nextInt(3) == 0 && reportedLinks.add(link);
    }

    private void reportLater(List<Object> link, ToDriver.Unreachable report) {
        if (reportedLinks.add(link)) {
            world.timeline.after(world.random.nextInt(2000), () -> act(() -> tell(report)));
        }
    }

    private void open(Letter letter) {
        boolean confused = world.sabotage == Sabotage.STALE_FRAMES
                && letter.fromRank() < seating.seats().size()
                && member != null;
        if (letter.view() > seating.view()) {
            early.add(letter);
        } else if (!ended && (letter.view() == seating.view() || confused)) {
            Frame frame = Frame.decode(letter.header(), letter.body());
            if (!retired) {
                world.invariants.heard(this, frame);
            }
            member.receive(letter.fromRank(), frame);
            world.mischief.atStep();
        }
    }

    private int rank() {
        return seating.tasks().indexOf(id.task());
    }

    private Frame sabotaged(Frame frame, boolean upwards) {
        Frame.Type type = frame.type();
        long operation = frame.operation();
        long clock = frame.clock();
        byte[] body = frame.body();
        List<Scenario.Step> script = world.scenario.script();
        if (world.sabotage == Sabotage.EARLY_TRIM && clock < Long.MAX_VALUE) {
            clock++;
        } else if (world.sabotage == Sabotage.RECOMPUTE && type == Frame.Type.RESULT && upwards) {
            type = Frame.Type.PART;
            body = program.valueFor(operation);
        } else if (world.sabotage == Sabotage.REPEAT
                && type == Frame.Type.VALUE
                && seating.view() > 1
                && operation + 1 < script.size()
                && script.get((int) operation + 1).index()
                        == script.get((int) operation).index()) {
            operation++;
        }
        return new Frame(type, operation, frame.operator(), clock, frame.stable(), frame.contributors(), body);
    }
}
