package org.atoll.driver.internal.reef;

import java.util.List;
import java.util.stream.Stream;

/**
 * Tells the JVM's compilers how to treat the engine and the reading of tables.
 *
 * <p>They must not inline the whole path from a collective down to the socket into each of its callers. They would do
 * so again whenever a payload of another size took a new branch, at half a second a time, and on a core that the tasks
 * need. Each of these methods is worth at least a system call or a cache miss, so a call is free.
 *
 * <p>The loops over elements are compiled at once. The rest of the engine waits its turn: compiling it early takes the
 * cores for longer than it saves in a job's first calls.
 *
 * <p>The steps of reading a table's row are compiled apart too, as are the rules for a cell that is seldom met. A
 * shard's start and end take new branches, and the whole would be compiled anew while the rows ran through slow code.
 */
final class CompilerHints {
    private static final String CORE = "org.atoll.core.internal.";
    private static final String TRAINER = "org.atoll.trainer.";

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
            TRAINER + "input.EncodedRows::label",
            TRAINER + "input.EncodedRows::next",
            TRAINER + "model.Cells::isMissingValue",
            TRAINER + "model.Cells::isNull",
            TRAINER + "model.Cells::level",
            TRAINER + "model.Cells::number",
            TRAINER + "model.Numbers::text",
            TRAINER + "model.Times::days",
            TRAINER + "table.ColumnSummary::add",
            TRAINER + "table.CsvScanner::anyCell",
            TRAINER + "table.CsvScanner::nextRow",
            TRAINER + "table.CsvScanner::readMore",
            TRAINER + "table.CsvTable::next",
            TRAINER + "table.ExactSum::addDigits",
            TRAINER + "table.KeptTable::addRow",
            TRAINER + "table.KeptTable::next",
            TRAINER + "table.Moments::addAlone",
            TRAINER + "table.Moments::endBatch",
            TRAINER + "table.Table::cell",
            TRAINER + "table.TableExamples::encodeText",
            TRAINER + "table.TableExamples::next",
            TRAINER + "table.TableSummary::addCells",
            TRAINER + "table.TableSummary::addLabel",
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
