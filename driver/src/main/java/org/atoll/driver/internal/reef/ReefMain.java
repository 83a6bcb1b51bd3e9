package org.atoll.driver.internal.reef;

import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.reef.runtime.common.REEFEnvironment;
import org.apache.reef.runtime.common.launch.REEFErrorHandler;
import org.apache.reef.runtime.common.launch.REEFMessageCodec;
import org.apache.reef.tang.Configuration;
import org.apache.reef.tang.Injector;
import org.apache.reef.tang.Tang;
import org.apache.reef.tang.exceptions.InjectionException;
import org.apache.reef.tang.formats.ConfigurationSerializer;
import org.apache.reef.wake.remote.RemoteConfiguration;
import org.atoll.driver.internal.loading.ProcessClasses;

/**
 * The main class of drivers and evaluators. REEF's launcher builds an evaluator's transport before it reads anything
 * that a driver can add to, so the authenticated one can only be bound here.
 */
public final class ReefMain {
    private ReefMain() {}

    /** Takes the configuration file, and then each binding of {@link JvmCommand#bootstrap()} as {@code key=value}. */
    public static void main(String[] arguments) throws IOException, InjectionException {
        ProcessLog.install();
        // REEF's handler builds a second transport to report through. An exit is seen sooner, and always.
        Thread.setDefaultUncaughtExceptionHandler(Exit::crash);
        LegacyLibraries.allow();
        ProcessClasses.cacheLookups();
        ProcessClasses.isolate();
        Preloader.begin();
        if (System.getProperty(JvmCommand.TASK_PROPERTY) != null) {
            EvaluatorExit.disableWakesHook();
        }

        List<Binding> own = new ArrayList<>();
        for (String argument : List.of(arguments).subList(1, arguments.length)) {
            int equals = argument.indexOf('=');
            own.add(new Binding(argument.substring(0, equals), argument.substring(equals + 1)));
        }
        Injector bootstrap = Tang.Factory.getTang().newInjector(Binding.build(own));
        if (bootstrap.getNamedInstance(ProcessLog.TakesOutput.class)) {
            System.setOut(System.err);
        }
        Configuration stored =
                bootstrap.getInstance(ConfigurationSerializer.class).fromFile(new File(arguments[0]));
        List<Binding> given = complete(stored);
        own.addAll(WakeTransports.bindings());
        own.addAll(EndedEvaluators.bindings(given));
        own.addAll(FailedSpawns.bindings(given));
        own.add(Binding.of(RemoteConfiguration.ManagerName.class, "REEF"));
        own.add(Binding.of(RemoteConfiguration.ErrorHandler.class, REEFErrorHandler.class));
        own.add(Binding.of(RemoteConfiguration.MessageCodec.class, REEFMessageCodec.class));
        List<Binding> all = Binding.override(given, own, stored.getClassHierarchy());
        try (REEFEnvironment reef = REEFEnvironment.fromConfiguration(Binding.build(all))) {
            reef.run();
        }
        // REEF leaves threads that are not daemons.
        System.exit(0);
    }

    private static List<Binding> complete(Configuration stored) throws InjectionException {
        List<Binding> bindings = new ArrayList<>(Binding.allOf(stored));
        if (bindings.stream().anyMatch(binding -> binding.key().equals(DeferredConfiguration.class.getName()))) {
            Injector injector = Tang.Factory.getTang().newInjector(stored);
            bindings.addAll(injector.getInstance(DeferredConfiguration.class).bindings());
        }
        return bindings;
    }
}
