package org.atoll.tasks.internal.storage;

import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import javax.inject.Inject;
import org.apache.reef.tang.annotations.Name;
import org.apache.reef.tang.annotations.NamedParameter;
import org.apache.reef.tang.annotations.Parameter;
import org.atoll.core.internal.json.Json;
import org.jspecify.annotations.Nullable;

/**
 * What Atoll adds to the identity of every checkpoint: a digest of the job's input, and of each file that it was given.
 */
public final class FileIdentity {
    /** The key of the input's digest. */
    public static final String INPUT = "the input";

    /** The digests, as a JSON object. The client makes them, once for the job. */
    @NamedParameter(doc = "The digests of the job's input and files.", default_value = "{}")
    public static final class Digests implements Name<String> {
        private Digests() {}
    }

    /** Returns what a writer's checkpoints had in place of the digests, in releases that made none. */
    @FunctionalInterface
    public interface Earlier {
        Map<String, String> facts() throws IOException;
    }

    private final Map<?, ?> digests;
    private final Earlier earlier;
    private @Nullable Map<String, String> earlierFacts;

    @Inject
    public FileIdentity(@Parameter(Digests.class) String digests) {
        this(digests, Map::of);
    }

    public FileIdentity(String digests, Earlier earlier) {
        this.digests = Json.read(digests, Map.class);
        this.earlier = earlier;
    }

    /** Returns the whole identity, given the part that a program states. */
    public Map<String, String> addTo(Map<String, String> stated) {
        return merge(stated, digests);
    }

    /** Returns the identity under which a release without digests saved the same job. This may read the input. */
    public Map<String, String> earlierFormOf(Map<String, String> stated) throws IOException {
        if (earlierFacts == null) {
            earlierFacts = earlier.facts();
        }
        return merge(stated, earlierFacts);
    }

    private static Map<String, String> merge(Map<String, String> stated, Map<?, ?> added) {
        Map<String, String> identity = new HashMap<>(stated);
        added.forEach((key, value) -> identity.merge(key.toString(), value.toString(), (a, b) -> a + ", " + b));
        return identity;
    }
}
