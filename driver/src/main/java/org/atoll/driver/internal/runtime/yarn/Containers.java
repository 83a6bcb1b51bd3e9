package org.atoll.driver.internal.runtime.yarn;

import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import javax.inject.Inject;
import org.apache.hadoop.yarn.api.records.Container;
import org.apache.reef.runtime.common.driver.resourcemanager.ResourceStatusEvent;
import org.apache.reef.runtime.yarn.driver.RackNameFormatter;
import org.apache.reef.tang.InjectionFuture;
import org.apache.reef.wake.EventHandler;
import org.atoll.driver.internal.reef.EndedEvaluators;

/**
 * Keeps what REEF hears from YARN about containers and passes on to nobody: their nodes and how they ended. It listens
 * at the two extension points that see these. Safe for many threads.
 */
final class Containers implements RackNameFormatter, EventHandler<ResourceStatusEvent> {
    private final Map<String, Container> granted = new ConcurrentHashMap<>();
    private final Map<String, ContainerExit> exits = new ConcurrentHashMap<>();
    private final InjectionFuture<EndedEvaluators> reef;

    @Inject
    Containers(InjectionFuture<EndedEvaluators> reef) {
        this.reef = reef;
    }

    @Override
    public String getRackName(Container container) {
        granted.put(container.getId().toString(), container);
        // Only YARN's scheduler needs the true rack.
        return "/default-rack";
    }

    @Override
    public void onNext(ResourceStatusEvent status) {
        String id = status.getIdentifier();
        // REEF ends the driver if it hears twice of one container's end, as it may from the node and then from YARN.
        if (exits.containsKey(id)) {
            return;
        }
        if (status.getState().isCompleted()) {
            exits.put(
                    id,
                    new ContainerExit(
                            status.getExitCode().orElse(0),
                            status.getDiagnostics().orElse("")));
        }
        reef.get().onNext(status);
    }

    Container get(String id) {
        return Objects.requireNonNull(granted.get(id), id);
    }

    Optional<ContainerExit> exit(String id) {
        return Optional.ofNullable(exits.get(id));
    }
}
