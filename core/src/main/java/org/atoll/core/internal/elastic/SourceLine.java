package org.atoll.core.internal.elastic;

import java.util.stream.LongStream;

/** Finds where the program has called {@code Elastic}. */
final class SourceLine {
    private static final String OWN_PACKAGE = SourceLine.class.getPackageName() + ".";

    private static final long MULTIPLIER = 0x9E3779B97F4A7C15L;

    private SourceLine() {}

    /** Returns text such as {@code Worker.java:12}. */
    static String ofCaller() {
        return StackWalker.getInstance()
                .walk(frames -> frames.filter(frame -> !isOwn(frame)).findFirst())
                .map(frame -> frame.getFileName() == null
                        ? frame.getClassName() + "." + frame.getMethodName()
                        : frame.getFileName() + ":" + frame.getLineNumber())
                .orElse("an unknown line");
    }

    /**
     * Returns a number that is the same in every process for the same chain of calls from a step. One line would not
     * do, since a program may make all its calls through one method of its own.
     */
    static long siteInStep() {
        return StackWalker.getInstance()
                .walk(frames -> frames.dropWhile(SourceLine::isOwn)
                        .takeWhile(frame -> !isOwn(frame))
                        .flatMapToLong(frame -> LongStream.of(
                                frame.getClassName().hashCode(),
                                frame.getMethodName().hashCode(),
                                frame.getByteCodeIndex()))
                        .reduce(0, (hash, next) -> hash * MULTIPLIER + next));
    }

    private static boolean isOwn(StackWalker.StackFrame frame) {
        return frame.getClassName().startsWith(OWN_PACKAGE);
    }
}
