package org.atoll.core.internal.net;

import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.Key;
import java.util.concurrent.atomic.AtomicLong;
import java.util.logging.Level;
import java.util.logging.Logger;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/**
 * Gets the JDK's AES-GCM compiled once a process turns out to encrypt bulk data. Safe for many threads.
 *
 * <p>The cipher uses the processor's instructions only in code from the optimising compiler, and is some forty times
 * slower until then. The compiler counts calls and not bytes, so it would wait for tens of megabytes of full records.
 * Messages of one block make as many calls in a small part of the time. They are thrown away, and so is their key.
 */
public final class CipherWarmUp {
    /** This system property is true in a JVM whose options have the cipher compiled at once, which costs less. */
    public static final String UNNEEDED = "atoll.cipher.compiledEarly";

    /** A process that encrypts less than this would lose more by the warm-up than it gained. */
    static final int BULK_BYTES = 1 << 20;

    /** This JVM's. */
    static final CipherWarmUp SHARED = new CipherWarmUp(CipherWarmUp::startThread);

    /**
     * The JVM compiles a method after 5,000 calls. Each message calls the inner two at least twice, so they get there.
     * Their callers must not, or the inner ones would be compiled only as parts of code that TLS does not use.
     */
    private static final int MESSAGES = 3500;

    private static final int BLOCK_BYTES = 16;
    private static final int NONCE_BYTES = 12;

    private final AtomicLong bytes = new AtomicLong();
    private final Runnable start;

    CipherWarmUp(Runnable start) {
        this.start = start;
    }

    /** Notes that bytes have passed the cipher. */
    void count(int more) {
        if (bytes.get() < BULK_BYTES) {
            long before = bytes.getAndAdd(more);
            if (before < BULK_BYTES && before + more >= BULK_BYTES) {
                start.run();
            }
        }
    }

    private static void startThread() {
        if (!Boolean.getBoolean(UNNEEDED)) {
            Daemon.start("atoll-cipher", CipherWarmUp::exercise);
        }
    }

    private static void exercise() {
        try {
            Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
            Key key = new SecretKeySpec(new byte[BLOCK_BYTES], "AES");
            ByteBuffer nonce = ByteBuffer.allocate(NONCE_BYTES);
            // Not whole blocks, as a record is not. The compiler leaves out the branches that it has not seen taken.
            ByteBuffer message = ByteBuffer.allocate(BLOCK_BYTES + 1);
            ByteBuffer sealed = ByteBuffer.allocate(message.capacity() + BLOCK_BYTES);
            for (int i = 0; i < MESSAGES; i++) {
                cipher.init(
                        Cipher.ENCRYPT_MODE,
                        key,
                        new GCMParameterSpec(
                                BLOCK_BYTES * Byte.SIZE, nonce.putInt(0, i).array()));
                cipher.doFinal(message.clear(), sealed.clear());
            }
        } catch (GeneralSecurityException e) {
            Logger.getLogger(CipherWarmUp.class.getName()).log(Level.WARNING, "The cipher cannot be warmed up", e);
        }
    }
}
