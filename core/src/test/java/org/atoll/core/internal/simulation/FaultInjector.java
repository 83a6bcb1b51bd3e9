package org.atoll.core.internal.simulation;

import java.util.List;
import org.atoll.core.internal.membership.AttemptId;
import org.atoll.core.internal.membership.Event;
import org.atoll.core.internal.transport.SimulatedProcess;

/**
 * Decides what goes wrong. Faults follow steps, not the clock, so that they land where something happens. Most wait for
 * a few more pieces to arrive, and then hit the two ends of the last one.
 */
final class FaultInjector {
    private final Simulation simulation;
    private int injected;

    /** Those of the injected faults that are resizes or terminations. */
    private int planned;

    /** How many more pieces arrive before the next fault; 0 if none is due. */
    private int countdown;

    private int terminations;
    private boolean hasHitLastStep;

    FaultInjector(Simulation simulation) {
        this.simulation = simulation;
    }

    /** The first member of a job without a master computes the shared results, so its death is the hardest. */
    void atResult(NamedTask task) {
        boolean first = task.view.rankOf(task.id.task()) == 0;
        if (first && !simulation.scenario.shape().mode().hasMaster() && isDue(8)) {
            simulation.happened.add("kill with a result");
            simulation.scheduler.after(simulation.random.nextInt(2), task::die);
        }
        atStep();
    }

    boolean hasInjected() {
        return injected > 0;
    }

    boolean hasCausedLoss() {
        return injected > planned + (countdown > 0 ? 1 : 0);
    }

    /** No number of resizes may lose a copy's last holder, and neither may any one fault in a job that began whole. */
    boolean mayHaveLostTwoCopies() {
        int struck = injected - (countdown > 0 ? 1 : 0);
        boolean onlyResizes = struck == planned - terminations;
        return !onlyResizes && (struck > 1 || simulation.scenario.shape().minWorkers() > 0);
    }

    void atStep() {
        Scenario scenario = simulation.scenario;
        if (countdown == 0 && isDue(scenario.script().size() * scenario.shape().workers() / (1 + scenario.faults()))) {
            countdown = simulation.random.nextInt(1 << simulation.random.nextInt(7));
            if (countdown == 0) {
                inject(anyTask(), anyTask());
            }
        }
    }

    void atArrival(SimulatedProcess sender, SimulatedProcess receiver) {
        if (countdown > 0 && --countdown == 0) {
            boolean hitsSender = simulation.random.nextBoolean();
            inject(task(hitsSender ? sender : receiver), task(hitsSender ? receiver : sender));
        }
    }

    void atViewChange(SimulatedTask task) {
        if (isDue(12)) {
            simulation.happened.add("kill in recovery");
            SimulatedTask victim = simulation.random.nextBoolean() ? task : anyTask();
            simulation.scheduler.after(simulation.random.nextInt(1 << simulation.random.nextInt(5)), victim::die);
        }
    }

    void atReturn(SimulatedTask task) {
        if (isDue(10)) {
            simulation.happened.add("kill after return");
            simulation.scheduler.after(simulation.random.nextInt(3), task::die);
        } else if (simulation.scenario.use().isElastic() && !hasHitLastStep && hasCausedLoss()) {
            // A member that is slow in the last vote loses it, and needs the state from those that have returned.
            hasHitLastStep = true;
            injected++;
            anyTask().pause(200);
            simulation.scheduler.after(0, anyTask()::die);
        }
    }

    private boolean isDue(int odds) {
        boolean isDue = injected < simulation.scenario.faults() && simulation.random.nextInt(Math.max(1, odds)) == 0;
        injected += isDue ? 1 : 0;
        return isDue;
    }

    private void inject(SimulatedTask victim, SimulatedTask other) {
        int kind = simulation.random.nextInt(10);
        simulation.log(() -> "fault " + kind + " hits " + victim.id + " and " + other.id);
        switch (kind) {
            case 0, 1 -> {
                simulation.happened.add("kill");
                victim.noteMidMessage("kill");
                victim.die();
                if (kind == 1 && victim instanceof PartitionedTask) {
                    killHostOf(victim);
                }
            }
            case 2 -> victim.process.after(0, victim::fail);
            case 3 -> victim.pause(simulation.random.nextInt(500));
            case 4 -> victim.pause(Scenario.TIMEOUTS.heartbeatMillis() + simulation.random.nextInt(2000));
            case 5 -> cut(victim, other);
            case 6, 7 -> {
                if (other != victim) {
                    victim.noteMidMessage("reset");
                    simulation.network.reset(victim.process, other.process);
                }
            }
            default -> {
                planned++;
                if (victim instanceof GroupTask elastic
                        && simulation.scenario.use().isElastic()
                        && simulation.random.nextBoolean()) {
                    terminations++;
                    victim.process.after(0, elastic::terminate);
                    return;
                }
                int workers = Math.max(0, simulation.scenario.shape().workers() - 8) + 1 + simulation.random.nextInt(8);
                simulation.scheduler.after(0, () -> {
                    if (simulation.membership.objectToScale(workers).isEmpty()) {
                        simulation.handle(new Event.Scale(workers));
                    }
                });
            }
        }
    }

    private void killHostOf(SimulatedTask victim) {
        String host = victim.process.member.address().host();
        for (SimulatedTask task : List.copyOf(simulation.tasks.values())) {
            if (task.process.member.address().host().equals(host) && !task.process.isDead()) {
                simulation.happened.add("loss of a host");
                task.die();
            }
        }
    }

    /** Half of the cuts end, some before the link's timeout and some after it. */
    private void cut(SimulatedTask one, SimulatedTask other) {
        if (one != other) {
            one.noteMidMessage("cut");
            simulation.network.cut(one.process, other.process);
            if (simulation.random.nextBoolean()) {
                simulation.scheduler.after(
                        simulation.random.nextLong(2 * Scenario.TIMEOUTS.heartbeatMillis()),
                        () -> simulation.network.restore(one.process, other.process));
            }
        }
    }

    private SimulatedTask task(SimulatedProcess process) {
        return simulation.tasks.get(new AttemptId(process.member.task(), process.member.attempt()));
    }

    private SimulatedTask anyTask() {
        List<SimulatedTask> alive = simulation.tasks.values().stream()
                .filter(task -> !task.process.isDead())
                .toList();
        List<SimulatedTask> choice = alive.isEmpty() ? List.copyOf(simulation.tasks.values()) : alive;
        return choice.get(simulation.random.nextInt(choice.size()));
    }
}
