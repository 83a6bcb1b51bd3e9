package org.atoll.core.internal.elastic;

/** Finds where the program has called {@code Elastic}, for messages. */
final class SourceLine {
    private static final String OWN_PACKAGE = SourceLine.class.getPackageName() + ".";

    private SourceLine() {}

    /** Returns text such as {@code Worker.java:12}. */
    static String ofCaller() {
        return StackWalker.getInstance()
                .walk(frames -> frames.filter(frame -> !frame.getClassName().startsWith(OWN_PACKAGE))
                        .findFirst())
                .map(frame -> frame.getFileName() == null
                        ? frame.getClassName() + "." + frame.getMethodName()
                        : frame.getFileName() + ":" + frame.getLineNumber())
                .orElse("an unknown line");
    }
}
