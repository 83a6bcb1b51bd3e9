package org.atoll.driver.internal.plan;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.atoll.core.internal.net.PortRange;
import org.atoll.driver.internal.spec.JobSpec;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DebuggingTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        -agentlib:jdwp=transport=dt_socket,server=y,address=5005           | MasterTask
        -agentlib:jdwp=address=*:5005,server=y,transport=dt_socket         | MasterTask
        -Xrunjdwp:transport=dt_socket,server=y,address=[::1]:5005          | MasterTask
        -agentpath:/jdk/lib/libjdwp.so=server=y,address=5005               | MasterTask
        -agentlib:jdwp=transport=dt_socket,server=y,address=127.0.0.1:0    | *
        -agentlib:jdwp=transport=dt_socket,server=y                        | *
        -agentlib:jdwp=transport=dt_socket,server=n,address=127.0.0.1:5005 | *
        """)
    void anAgentGoesToAsManyTasksAsCanHaveIt(String agent, String task) {
        JobSpec.Processes placed = Debugging.placeAgent(new JobSpec(
                        new JobSpec.Program("Slave", "Master", null, false, List.of(), List.of(), List.of()),
                        new JobSpec.Bindings(Map.of(), List.of(), List.of()),
                        new JobSpec.Data(List.of(), null, false, Map.of(), Map.of(), Map.of(), null, false),
                        new JobSpec.Placement(
                                "local",
                                null,
                                "job",
                                List.of(),
                                List.of(),
                                List.of(),
                                new JobSpec.Cluster(null, null, Map.of(), null, List.of(), List.of()),
                                false),
                        new JobSpec.Processes(
                                null,
                                List.of("-Dnote=-agentlib:jdwp=", agent),
                                Map.of("SlaveTask-1", List.of("-ea")),
                                Map.of(),
                                null,
                                PortRange.ANY)))
                .processes();

        assertThat(placed.jvmOptions()).containsExactly("-Dnote=-agentlib:jdwp=");
        assertThat(placed.taskJvmOptions()).isEqualTo(Map.of(task, List.of(agent), "SlaveTask-1", List.of("-ea")));
        assertThat(Debugging.tasks(placed)).containsExactly(task);
    }
}
