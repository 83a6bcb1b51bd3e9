package org.atoll.driver.internal.runtime.yarn;

import java.util.List;
import org.apache.reef.runtime.common.driver.api.RuntimeParameters;
import org.apache.reef.runtime.yarn.client.SecurityTokenProvider;
import org.apache.reef.runtime.yarn.driver.RackNameFormatter;
import org.apache.reef.wake.time.Clock;
import org.atoll.driver.internal.reef.Binding;

/** Installs the workarounds that any driver on YARN needs, an application's own too. */
final class YarnWorkarounds {
    private YarnWorkarounds() {}

    static List<Binding> bindings() {
        return List.of(
                Binding.of(SecurityTokenProvider.class, JobCredentials.class),
                Binding.of(Clock.RuntimeStartHandler.class, ApplicationMaster.class),
                Binding.of(RackNameFormatter.class, Containers.class),
                Binding.of(RuntimeParameters.ResourceStatusHandler.class, Containers.class));
    }
}
