package org.atoll.it.launch.programs;

import org.apache.reef.client.DriverConfiguration;
import org.apache.reef.client.DriverLauncher;
import org.apache.reef.client.LauncherStatus;
import org.apache.reef.examples.group.bgd.parameters.ModelDimensions;
import org.apache.reef.examples.group.broadcast.BroadcastDriver;
import org.apache.reef.examples.group.broadcast.parameters.NumberOfReceivers;
import org.apache.reef.io.network.group.impl.driver.GroupCommService;
import org.apache.reef.runtime.local.client.LocalRuntimeConfiguration;
import org.apache.reef.runtime.yarn.client.YarnClientConfiguration;
import org.apache.reef.tang.Configuration;
import org.apache.reef.tang.Configurations;
import org.apache.reef.tang.Tang;
import org.apache.reef.tang.exceptions.InjectionException;
import org.atoll.driver.AtollConfiguration;

/** Starts REEF's published {@link BroadcastDriver} as any REEF client would, with one more configuration. */
public final class ReefBroadcast {
    private ReefBroadcast() {}

    /** Takes "yarn" or the local runtime's folder, and the number of receivers. */
    public static void main(String[] arguments) throws InjectionException {
        Configuration runtime = arguments[0].equals("yarn")
                ? Configurations.merge(YarnClientConfiguration.CONF.build(), AtollConfiguration.yarn())
                : Configurations.merge(
                        LocalRuntimeConfiguration.CONF
                                .set(LocalRuntimeConfiguration.MAX_NUMBER_OF_EVALUATORS, 20)
                                .set(LocalRuntimeConfiguration.RUNTIME_ROOT_FOLDER, arguments[0])
                                .build(),
                        AtollConfiguration.local());
        Configuration handlers = DriverConfiguration.CONF
                .set(DriverConfiguration.DRIVER_IDENTIFIER, "BroadcastDriver")
                .set(DriverConfiguration.ON_DRIVER_STARTED, handler("StartHandler"))
                .set(DriverConfiguration.ON_EVALUATOR_ALLOCATED, handler("EvaluatorAllocatedHandler"))
                .set(DriverConfiguration.ON_CONTEXT_ACTIVE, BroadcastDriver.ContextActiveHandler.class)
                .set(DriverConfiguration.ON_CONTEXT_CLOSED, BroadcastDriver.ContextCloseHandler.class)
                .set(DriverConfiguration.ON_TASK_FAILED, BroadcastDriver.FailedTaskHandler.class)
                .build();
        Configuration driver = Tang.Factory.getTang()
                .newConfigurationBuilder(handlers, GroupCommService.getConfiguration())
                .bindNamedParameter(ModelDimensions.class, "1000")
                .bindNamedParameter(NumberOfReceivers.class, arguments[1])
                .build();
        LauncherStatus status = DriverLauncher.getLauncher(runtime).run(driver);
        System.out.println("The job is " + status);
    }

    /** Names a handler that is not public. */
    private static String handler(String name) {
        return BroadcastDriver.class.getName() + "$" + name;
    }
}
