package org.atoll.driver.internal.monitoring.web;

import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.util.Optional;
import org.atoll.core.internal.net.Secret;

/**
 * The two keys that may begin the path of a request. They come from the job's secret, so a new driver has the same.
 *
 * <p>YARN shows a tracking URL to other users, and its proxy forwards anybody's request there. So that address has a
 * key of its own, which shows no messages.
 */
final class PageKeys {
    private final String owner;
    private final String tracking;

    /**
     * What a request may see, and what it asks for.
     *
     * @param route the rest of the path, without a leading slash
     */
    record Access(boolean isOwner, String route) {}

    PageKeys(Secret secret) {
        owner = secret.derive("page");
        tracking = secret.derive("tracking");
    }

    String owner() {
        return owner;
    }

    String tracking() {
        return tracking;
    }

    /** YARN's proxy appends its visitor's path to the tracking URL, so the owner's key may follow the tracking key. */
    Optional<Access> check(String path) {
        String relative = path.replaceFirst("^/", "");
        Optional<String> tracked = after(tracking, relative);
        return after(owner, tracked.orElse(relative))
                .map(route -> new Access(true, route))
                .or(() -> tracked.map(route -> new Access(false, route)));
    }

    /** The time that this takes does not tell how much of a wrong key is right. */
    private static Optional<String> after(String key, String path) {
        String[] parts = path.split("/", 2);
        return MessageDigest.isEqual(key.getBytes(StandardCharsets.UTF_8), parts[0].getBytes(StandardCharsets.UTF_8))
                ? Optional.of(parts.length == 2 ? parts[1] : "")
                : Optional.empty();
    }
}
