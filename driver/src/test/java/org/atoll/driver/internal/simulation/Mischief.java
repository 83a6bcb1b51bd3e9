package org.atoll.driver.internal.simulation;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.atoll.driver.internal.membership.AttemptId;
import org.atoll.driver.internal.membership.Event;

/** Decides what goes wrong. Faults follow steps, not the clock, so that they land where something happens. */
final class Mischief {
    private final World world;
    private final Set<Set<AttemptId>> cuts = new HashSet<>();
    private int struck;

    Mischief(World world) {
        this.world = world;
    }

    void atStep() {
        if (strikes(12
                * world.scenario.script().size()
                * world.scenario.shape().workers()
                / (1 + world.scenario.faults())
                / 4)) {
            strike(anyTask());
        }
    }

    void atViewChange(SimulatedTask task) {
        if (strikes(12)) {
            world.happened.add("kill in recovery");
            (world.random.nextBoolean() ? task : anyTask()).die();
        }
    }

    void atReturn(SimulatedTask task) {
        if (strikes(10)) {
            world.happened.add("kill after return");
            world.timeline.after(world.random.nextInt(3), task::die);
        }
    }

    boolean isCut(AttemptId one, AttemptId other) {
        return !cuts.isEmpty() && cuts.contains(Set.of(one, other));
    }

    private boolean strikes(int odds) {
        boolean strikes = struck < world.scenario.faults() && world.random.nextInt(Math.max(1, odds)) == 0;
        struck += strikes ? 1 : 0;
        return strikes;
    }

    private void strike(SimulatedTask victim) {
        int kind = world.random.nextInt(8);
        world.log(() -> "fault " + kind + " strikes " + victim.id);
        switch (kind) {
            case 0, 1 -> {
                world.happened.add("kill");
                victim.die();
            }
            case 2 -> world.timeline.after(0, () -> victim.act(victim::fail));
            case 3 -> victim.stall(world.random.nextInt(500));
            case 4 -> victim.stall(Scenario.TIMEOUTS.heartbeatMillis() + world.random.nextInt(2000));
            case 5 -> {
                SimulatedTask other = anyTask();
                if (other != victim) {
                    cuts.add(Set.of(victim.id, other.id));
                }
            }
            default -> {
                int workers = 1 + world.random.nextInt(8);
                world.timeline.after(0, () -> {
                    if (world.membership.objectToScale(workers).isEmpty()) {
                        world.handle(new Event.Scale(workers));
                    }
                });
            }
        }
    }

    private SimulatedTask anyTask() {
        List<SimulatedTask> alive =
                world.tasks.values().stream().filter(task -> !task.ended).toList();
        List<SimulatedTask> choice = alive.isEmpty() ? List.copyOf(world.tasks.values()) : alive;
        return choice.get(world.random.nextInt(choice.size()));
    }
}
