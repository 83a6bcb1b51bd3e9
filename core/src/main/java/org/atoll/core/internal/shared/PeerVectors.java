package org.atoll.core.internal.shared;

import java.io.IOException;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.UUID;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.atoll.core.internal.transport.Segment;
import org.jspecify.annotations.Nullable;

/** This member's mappings of the others' vectors, in one view. That of a freed vector takes only addresses. */
final class PeerVectors {
    private static final int MAX_MAPPINGS = 4096;

    private static final Logger LOG = Logger.getLogger(PeerVectors.class.getName());

    /** The least recently used first. */
    private final Map<UUID, Region> mappings = new LinkedHashMap<>(16, 0.75f, true);

    /** Returns a vector of at least so many bytes, or null if it is out of reach, as when its owner has died. */
    @Nullable
    Region map(Segment.Handle handle, long bytes) {
        Region region = mappings.get(handle.id());
        try {
            if (region == null) {
                region = new Region(handle.open());
                mappings.put(handle.id(), region);
            }
        } catch (IOException e) {
            LOG.log(Level.FINE, "A peer's vector is out of reach", e);
            return null;
        }
        if (mappings.size() > MAX_MAPPINGS) {
            Iterator<Region> oldest = mappings.values().iterator();
            Segment.unmap(oldest.next().memory);
            oldest.remove();
        }
        return region.memory.capacity() >= bytes ? region : null;
    }

    void close() {
        for (Region region : mappings.values()) {
            Segment.unmap(region.memory);
        }
        mappings.clear();
    }
}
