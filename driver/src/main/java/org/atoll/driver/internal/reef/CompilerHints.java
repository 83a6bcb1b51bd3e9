package org.atoll.driver.internal.reef;

import java.util.List;
import java.util.stream.Stream;

/**
 * Tells the JVM's compilers how to treat the engine.
 *
 * <p>They must not inline the whole path from a collective down to the socket into each of its callers. They would do
 * so again whenever a payload of another size took a new branch, at half a second a time, and on a core that the tasks
 * need. Each of these methods is worth at least a system call or a cache miss, so a call is free.
 *
 * <p>The loops over elements are compiled at once. The rest of the engine waits its turn: compiling it early takes the
 * cores for longer than it saves in a job's first calls.
 */
final class CompilerHints {
    private static final String CORE = "org.atoll.core.internal.";

    /** The JVM ignores a name that it does not know, so a test checks these. */
    static final List<String> NOT_INLINED = List.of(
            CORE + "collective.Execution::advance",
            CORE + "collective.Execution::push",
            CORE + "collective.Execution::pull",
            CORE + "collective.Execution::read",
            CORE + "collective.Execution::write",
            CORE + "group.CallRouter::advance",
            CORE + "group.CallRouter::begin",
            CORE + "group.CallRouter::checkNoneOrdered",
            CORE + "group.CallRouter::finish",
            CORE + "group.CallRouter::run",
            CORE + "group.Matching::checkNotOrdered",
            CORE + "group.OpenCalls::advance",
            CORE + "group.OpenCalls::await",
            CORE + "group.OpenCalls::end",
            CORE + "healing.HealingGroup::perform",
            CORE + "healing.Replay::advance",
            CORE + "healing.Replay::inspect",
            CORE + "healing.Exchange::advance",
            CORE + "shared.LongCall::step",
            CORE + "shared.LongCall::combine",
            CORE + "shared.LongCall::copyIn",
            CORE + "shared.LongCall::copyOut",
            CORE + "shared.Order::fold",
            CORE + "shared.SharedCall::advance",
            CORE + "shared.ShortCall::step",
            CORE + "transport.Connection::read",
            CORE + "transport.ProgressEngine::advance",
            CORE + "transport.ProgressEngine::exit",
            CORE + "transport.ProgressEngine::poll",
            CORE + "transport.ProgressEngine::progress",
            CORE + "transport.ProgressEngine::sleep",
            CORE + "transport.ProgressEngine::turnSince",
            CORE + "transport.Transport::await",
            "sun.nio.ch.SocketChannelImpl::read",
            "sun.nio.ch.SocketChannelImpl::write");

    private static final String LOOPS = CORE + "collective.ArrayType*::combine";

    /** Multiplies the number of calls after which a method is compiled. */
    private static final double LOOPS_SCALING = 0.01;

    private CompilerHints() {}

    static List<String> options() {
        return Stream.of(
                        Stream.of("quiet"),
                        NOT_INLINED.stream().map(method -> "dontinline," + method),
                        Stream.of("dontinline," + LOOPS, "CompileThresholdScaling," + LOOPS + "," + LOOPS_SCALING))
                .flatMap(commands -> commands)
                .map(command -> "-XX:CompileCommand=" + command)
                .toList();
    }
}
