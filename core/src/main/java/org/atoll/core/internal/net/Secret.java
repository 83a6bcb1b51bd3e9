package org.atoll.core.internal.net;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.util.HexFormat;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;

/** The random key that the processes of one job share. It has no text form, so that it cannot reach a log. */
public final class Secret {
    private static final int KEY_BYTES = 32;
    private static final String ALGORITHM = "HmacSHA256";

    /** Keeps the certificate's key apart from the proofs of a {@link Handshake}, which have other roles. */
    private static final byte CERTIFICATE = 'K';

    private static final byte DERIVED = 'D';

    private final byte[] key;
    private @Nullable Tls tls;

    private Secret(byte[] key) {
        this.key = key;
    }

    public static Secret random() {
        return new Secret(Handshake.randomBytes(KEY_BYTES));
    }

    public static Secret of(byte[] key) {
        if (key.length != KEY_BYTES) {
            throw new IllegalArgumentException("A job's secret has " + KEY_BYTES + " bytes, not " + key.length);
        }
        return new Secret(key.clone());
    }

    /** Derives the key from a line that the user has chosen. */
    public static Secret ofText(String line) {
        try {
            return new Secret(MessageDigest.getInstance("SHA-256").digest(line.getBytes(StandardCharsets.UTF_8)));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("Every JDK has SHA-256", e);
        }
    }

    /** Returns the key, for an owner-only file or YARN's credentials and nothing else. */
    public byte[] bytes() {
        return key.clone();
    }

    /** Returns 128 bits in hexadecimal, which tell nothing of this secret or of the key for another purpose. */
    public String derive(String purpose) {
        return HexFormat.of().formatHex(sign(DERIVED, purpose.getBytes(StandardCharsets.UTF_8), new byte[0]), 0, 16);
    }

    /** Made at the first use, since a job on one host has none and should not wait for it. */
    synchronized Tls tls() throws IOException {
        if (tls == null) {
            tls = new Tls(sign(CERTIFICATE, new byte[0], new byte[0]));
        }
        return tls;
    }

    byte[] sign(byte role, byte[] serverNonce, byte[] clientNonce) {
        try {
            Mac mac = Mac.getInstance(ALGORITHM);
            mac.init(new SecretKeySpec(key, ALGORITHM));
            mac.update(role);
            mac.update(serverNonce);
            return mac.doFinal(clientNonce);
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("Every JDK has " + ALGORITHM, e);
        }
    }
}
