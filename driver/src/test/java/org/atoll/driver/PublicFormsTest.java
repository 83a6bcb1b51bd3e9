package org.atoll.driver;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.atoll.driver.internal.events.LoggedEvent;
import org.junit.jupiter.api.Test;

class PublicFormsTest {
    @Test
    void everyKindOfEventKeepsItsNameAndItsValues() {
        List<LoggedEvent> events = List.of(
                new LoggedEvent.DriverRunning(1, 2, "host"),
                new LoggedEvent.TaskRunning(1, "task", 2, 3, "host"),
                new LoggedEvent.TaskFailed(1, "task", 2, "reason\n\tat a stack", true),
                new LoggedEvent.ViewChanged(1, 2, List.of("b", "a")),
                new LoggedEvent.Iteration(1, 2, Double.NaN),
                new LoggedEvent.Series(1, 2, Map.of("loss", Double.NEGATIVE_INFINITY)),
                new LoggedEvent.Described(1, 2, Map.of("loss", 0.1), Map.of("loss", "Loss")),
                new LoggedEvent.Warning(1, "task", "message"),
                new LoggedEvent.Scaled(1, 2),
                new LoggedEvent.Output(1, "task", true, "line"),
                new LoggedEvent.JobFinished(1, LoggedEvent.State.KILLED));

        assertThat(events)
                .<Class<?>>map(Object::getClass)
                .containsExactlyInAnyOrder(LoggedEvent.class.getPermittedSubclasses());
        events.forEach(event -> assertThat(PublicForms.of(event)).hasToString(event.toString()));
    }
}
