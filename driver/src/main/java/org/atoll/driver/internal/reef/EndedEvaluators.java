package org.atoll.driver.internal.reef;

import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import javax.inject.Inject;
import org.apache.reef.runtime.common.driver.api.RuntimeParameters;
import org.apache.reef.runtime.common.driver.evaluator.EvaluatorManager;
import org.apache.reef.runtime.common.driver.evaluator.Evaluators;
import org.apache.reef.runtime.common.driver.evaluator.pojos.State;
import org.apache.reef.runtime.common.driver.resourcemanager.ResourceStatusEvent;
import org.apache.reef.runtime.common.driver.resourcemanager.ResourceStatusHandler;
import org.apache.reef.util.Optional;
import org.apache.reef.wake.EventHandler;

/**
 * Makes a driver let go of evaluators that have ended. REEF does so only if an evaluator's events have all been handled
 * at the moment of its last status, which has just queued one more. Otherwise it keeps 250 KB of each for ever.
 *
 * <p>No lock is held here, because REEF may report a status while it holds any of its own.
 */
final class EndedEvaluators implements EventHandler<ResourceStatusEvent> {
    private static final Set<State> FINAL = Set.of(State.DONE, State.FAILED, State.KILLED);

    private final ResourceStatusHandler reef;
    private final Evaluators evaluators;
    private final Set<String> lingering = ConcurrentHashMap.newKeySet();

    @Inject
    EndedEvaluators(ResourceStatusHandler reef, Evaluators evaluators) {
        this.reef = reef;
        this.evaluators = evaluators;
    }

    /** Returns the binding that puts this in front of REEF's handler, if the configuration is a driver's. */
    static List<Binding> bindings(List<Binding> configuration) {
        String parameter = RuntimeParameters.ResourceStatusHandler.class.getName();
        return configuration.stream().anyMatch(binding -> binding.key().equals(parameter))
                ? List.of(new Binding(parameter, EndedEvaluators.class.getName()))
                : List.of();
    }

    @Override
    public void onNext(ResourceStatusEvent status) {
        try {
            reef.onNext(status);
        } catch (RuntimeException e) {
            // YARN can report one end twice, and REEF throws at news of an evaluator that it has let go of.
            if (!evaluators.wasClosed(status.getIdentifier())) {
                throw e;
            }
        }
        lingering.removeIf(this::letGo);
        if (FINAL.contains(status.getState())) {
            lingering.add(status.getIdentifier());
        }
    }

    /** Returns whether the evaluator is gone. If its events are still being handled, the next status tries again. */
    private boolean letGo(String id) {
        Optional<EvaluatorManager> held = evaluators.get(id);
        if (held.isPresent() && held.get().isClosed()) {
            evaluators.removeClosedEvaluator(held.get());
        }
        return !evaluators.get(id).isPresent();
    }
}
