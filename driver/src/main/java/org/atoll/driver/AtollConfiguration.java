package org.atoll.driver;

import java.util.List;
import java.util.Set;
import javax.inject.Inject;
import org.apache.reef.tang.Configuration;
import org.apache.reef.tang.ExternalConstructor;
import org.apache.reef.tang.Tang;
import org.apache.reef.tang.annotations.Name;
import org.apache.reef.tang.annotations.NamedParameter;
import org.apache.reef.tang.annotations.Parameter;
import org.atoll.driver.internal.owndriver.OwnDriver;
import org.atoll.driver.internal.runtime.local.LocalSubmitter;
import org.atoll.driver.internal.runtime.yarn.YarnSubmitter;

/**
 * Moves a REEF application that has a driver of its own to Atoll.
 *
 * <pre>{@code
 * Configuration runtime = Configurations.merge(LocalRuntimeConfiguration.CONF.build(), AtollConfiguration.local());
 * DriverLauncher.getLauncher(runtime).run(driverConfiguration);
 * }</pre>
 */
public final class AtollConfiguration {
    /** Bind this in the runtime's configuration to choose the JDK of the driver and the evaluators. */
    @NamedParameter(doc = "The JDK of the driver and the evaluators; empty for the default.", default_value = "")
    public static final class JavaHome implements Name<String> {
        private JavaHome() {}
    }

    /**
     * Bind entries of this in the runtime's configuration to have YARN unpack archives, as {@link Job#archive} does.
     */
    @NamedParameter(doc = "Archives that YARN unpacks beside each process, as FILE or FILE#NAME.")
    public static final class Archives implements Name<Set<String>> {
        private Archives() {}
    }

    private AtollConfiguration() {}

    /**
     * Returns what to merge with REEF's {@code LocalRuntimeConfiguration}. The application then starts on today's Java,
     * listens on loopback behind a secret, ends with its client, and gets Atoll's healing operators wherever it injects
     * {@code GroupCommDriver} or {@code GroupCommClient}.
     */
    public static Configuration local() {
        return withOptions(LocalSubmitter.configuration());
    }

    /**
     * Returns the same, to merge with REEF's {@code YarnClientConfiguration}. The cluster is the one that {@code
     * $HADOOP_CONF_DIR} describes, and the job's processes listen on their nodes' addresses.
     */
    public static Configuration yarn() {
        return withOptions(YarnSubmitter.configuration());
    }

    private static Configuration withOptions(Configuration runtime) {
        return Tang.Factory.getTang()
                .newConfigurationBuilder(runtime)
                .bindConstructor(OwnDriver.Options.class, OptionReader.class)
                .build();
    }

    /** Hands this class's parameters to the runtimes, which do not depend on this package. */
    static final class OptionReader implements ExternalConstructor<OwnDriver.Options> {
        private final OwnDriver.Options options;

        @Inject
        OptionReader(@Parameter(JavaHome.class) String javaHome, @Parameter(Archives.class) Set<String> archives) {
            options = new OwnDriver.Options(javaHome.isEmpty() ? null : javaHome, List.copyOf(archives));
        }

        @Override
        public OwnDriver.Options newInstance() {
            return options;
        }
    }
}
