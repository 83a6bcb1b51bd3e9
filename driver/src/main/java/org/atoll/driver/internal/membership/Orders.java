package org.atoll.driver.internal.membership;

import java.util.ArrayList;
import java.util.List;
import org.atoll.driver.JobEvent;
import org.atoll.tasks.internal.control.ToTask;

/** Collects the commands that one event gives rise to, and holds that event's time. */
final class Orders {
    private List<Command> commands = new ArrayList<>();
    private long now;

    void begin(long time) {
        now = time;
    }

    long now() {
        return now;
    }

    void add(Command command) {
        commands.add(command);
    }

    void send(Attempt to, ToTask message) {
        add(new Command.Send(to.id, message));
    }

    void emit(JobEvent event) {
        add(new Command.Emit(event));
    }

    List<Command> drain() {
        List<Command> drained = commands;
        commands = new ArrayList<>();
        return drained;
    }
}
