package org.atoll.driver;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.apache.reef.tang.Configuration;
import org.apache.reef.tang.Tang;
import org.apache.reef.tang.exceptions.InjectionException;
import org.atoll.driver.internal.owndriver.OwnDriver;
import org.junit.jupiter.api.Test;

class AtollConfigurationTest {
    @Test
    void itsParametersReachBothRuntimes() throws InjectionException {
        Tang tang = Tang.Factory.getTang();
        Configuration given = tang.newConfigurationBuilder()
                .bindNamedParameter(AtollConfiguration.JavaHome.class, "jdk")
                .bindSetEntry(AtollConfiguration.Archives.class, "jdk.tar.gz#jdk")
                .build();

        for (Configuration runtime : List.of(AtollConfiguration.local(), AtollConfiguration.yarn())) {
            assertThat(tang.newInjector(runtime).getInstance(OwnDriver.Options.class))
                    .isEqualTo(new OwnDriver.Options(null, List.of()));
            assertThat(tang.newInjector(runtime, given).getInstance(OwnDriver.Options.class))
                    .isEqualTo(new OwnDriver.Options("jdk", List.of("jdk.tar.gz#jdk")));
        }
    }
}
