package org.atoll.core.internal.errors;

import java.util.ArrayList;
import java.util.List;

/** Looks inside an exception, which a future or a stream may have wrapped around the one that matters. */
public final class Causes {
    /** Also ends the walk along causes that form a loop. */
    private static final int MAX_CAUSES = 32;

    private Causes() {}

    /** Returns an exception and its causes, the outermost first. */
    public static List<Throwable> of(Throwable thrown) {
        List<Throwable> causes = new ArrayList<>();
        for (Throwable cause = thrown; cause != null && causes.size() < MAX_CAUSES; cause = cause.getCause()) {
            causes.add(cause);
        }
        return causes;
    }

    /** Returns the innermost cause, which is the exception itself if it has none. */
    public static Throwable root(Throwable thrown) {
        List<Throwable> causes = of(thrown);
        return causes.get(causes.size() - 1);
    }

    /** Tells whether it or a cause has a type. A first recovery asks this, and would wait for a lambda's linking. */
    public static boolean include(Throwable thrown, Class<? extends Throwable> type) {
        for (Throwable cause : of(thrown)) {
            if (type.isInstance(cause)) {
                return true;
            }
        }
        return false;
    }
}
