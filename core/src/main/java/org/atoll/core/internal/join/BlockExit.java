package org.atoll.core.internal.join;

import java.io.IOException;
import java.util.Optional;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * How a program has left the try-with-resources block whose resource is being closed. Java does not tell the resource,
 * but javac compiles one call of {@code close()} for each normal way out, and another in a handler for exceptions. So
 * the place of the call decides it. Any code but exactly that is {@link #UNKNOWN}.
 */
public enum BlockExit {
    NORMAL,
    EXCEPTION,
    UNKNOWN;

    private static final Logger LOG = Logger.getLogger(BlockExit.class.getName());

    // The instructions, in their short, ordinary and wide forms.
    private static final String ALOAD = "(?:[\\x2a-\\x2d]|\\x19.|\\xc4\\x19..)";
    private static final String ASTORE = "(?:[\\x4b-\\x4e]|\\x3a.|\\xc4\\x3a..)";
    private static final String IFNULL = "\\xc6..";
    private static final String GOTO = "\\xa7..";
    private static final String INVOKEVIRTUAL = "\\xb6..";
    private static final String ATHROW = "\\xbf";
    private static final int INVOKEVIRTUAL_BYTES = 3;

    /** Closes the resource unless it is null, adds any failure of that to the exception, and throws it on. */
    private static final Pattern HANDLER = Pattern.compile(
            ASTORE + "(?<load>" + ALOAD + ")" + IFNULL + "(?<close>\\k<load>" + INVOKEVIRTUAL + ")" + GOTO + ASTORE
                    + ALOAD + ALOAD + INVOKEVIRTUAL + ALOAD + ATHROW,
            Pattern.DOTALL);

    /** Returns the way out of the block that has called the caller, which must be the resource's {@code close()}. */
    public static BlockExit ofCaller() {
        return StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE)
                .walk(frames -> frames.skip(2).findFirst())
                .map(BlockExit::of)
                .orElse(UNKNOWN);
    }

    private static BlockExit of(StackWalker.StackFrame caller) {
        try {
            return MethodCode.of(caller)
                    .flatMap(method -> method.handlers().stream()
                            .map(handler ->
                                    through(method.bytes(), handler, caller.getByteCodeIndex() + INVOKEVIRTUAL_BYTES))
                            .flatMap(Optional::stream)
                            .findFirst())
                    .orElse(UNKNOWN);
        } catch (IOException | RuntimeException e) {
            LOG.log(Level.FINE, "Cannot read the code of " + caller, e);
            return UNKNOWN;
        }
    }

    /** Returns the way out that a call is on, if the handler is that of a block whose resource the call closes. */
    private static Optional<BlockExit> through(String code, MethodCode.Handler handler, int callEnd) {
        Matcher closing = HANDLER.matcher(code).region(handler.start(), code.length());
        if (!closing.lookingAt()) {
            return Optional.empty();
        } else if (closing.end("close") == callEnd) {
            return Optional.of(EXCEPTION);
        }
        // On a normal way out, the same instructions come right after the code that the handler covers.
        Matcher normal = Pattern.compile(
                        Pattern.quote(closing.group("load")) + IFNULL + Pattern.quote(closing.group("close")),
                        Pattern.DOTALL)
                .matcher(code)
                .region(handler.coveredEnd(), code.length());
        return normal.lookingAt() && normal.end() == callEnd ? Optional.of(NORMAL) : Optional.empty();
    }
}
