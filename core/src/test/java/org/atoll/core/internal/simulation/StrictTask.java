package org.atoll.core.internal.simulation;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.CompletionException;
import java.util.stream.Collectors;
import org.atoll.core.internal.membership.AttemptId;
import org.atoll.core.internal.protocol.ToDriver;
import org.atoll.core.internal.protocol.ToTask;
import org.atoll.core.internal.view.View;
import org.atoll.operators.Slice;
import org.atoll.operators.ViewChangedException;

/**
 * A program on {@code Group}. In each step it reads its shards, computes, and takes a {@link Summation}; when its view
 * has ended, it rejoins. It may also use named groups, of which it models only the updates.
 */
final class StrictTask extends GroupTask {
    private final Set<String> namedGroups = new LinkedHashSet<>();
    private long step;
    private boolean ready;
    private boolean updating;

    StrictTask(Simulation simulation, AttemptId id, String evaluator) {
        super(simulation, id, evaluator);
    }

    @Override
    void handle(ToTask message) {
        super.handle(message);
        if (message instanceof ToTask.ViewDelta change && !change.group().equals(View.STRICT_GROUP)) {
            namedGroups.add(change.group());
        } else if (message instanceof ToTask.Updated) {
            updating = false;
        }
    }

    @Override
    void program() {
        compute();
        while (!finishesInNextView()) {
            simulation.faultInjector.atViewChange(this);
        }
        returned();
    }

    private boolean finishesInNextView() {
        group.rejoin();
        if (group.hasViewEnded()) {
            simulation.happened.add("view for the rank alone");
        }
        try {
            for (int round = 0; step < simulation.scenario.script().size(); round++) {
                step(round);
            }
            return true;
        } catch (ViewChangedException e) {
            return false;
        } catch (CompletionException e) {
            if (e.getCause() instanceof ViewChangedException) {
                return false;
            }
            throw e;
        }
    }

    private void step(int round) {
        long shards = shards(step);
        if (round > 0) {
            simulation.faultInjector.atStep();
        }
        if (simulation.scenario.use() == Scenario.Use.BOTH) {
            computeAndUpdate();
        } else {
            compute();
        }
        group.awaitOpenCalls();
        // No other sum of the job has this number.
        long operation = view.number() * 1000L + round;
        Summation way = Summation.values()[
                new SplittableRandom(simulation.scenario.seed() ^ operation << 20).nextInt(Summation.values().length)];
        simulation.log(() -> id + " enters round " + round + " of view " + view.number() + ": " + way);
        simulation.collectives.enter(view, round, new Collectives.Contribution(this, step, shards));
        int[] values = Terms.of(
                List.of(id.task()), operation, simulation.scenario.sizes().elements(operation));
        way.sum(this, round, values);
        simulation.happened.add(way.name());
        simulation.invariants.exactSum(operation, view.tasks(), Slice.of(values));
        step = simulation.collectives.furthestStep(view, round) + 1;
    }

    private void computeAndUpdate() {
        if (!ready && simulation.random.nextBoolean()) {
            ready = true;
            tell(new ToDriver.Ready(Scenario.GROUP + 0));
        }
        compute();
        if (changesExist && !namedGroups.isEmpty() && simulation.random.nextInt(view.size()) == 0) {
            updating = true;
            tell(new ToDriver.Update(
                    namedGroups.iterator().next(),
                    namedGroups.stream().collect(Collectors.toMap(name -> name, name -> step))));
            await(() -> !updating);
            if (group.hasViewEnded()) {
                simulation.happened.add("view ends in an update");
            }
        }
    }
}
