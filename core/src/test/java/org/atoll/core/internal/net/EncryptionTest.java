package org.atoll.core.internal.net;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.nio.ByteBuffer;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.Objects;
import java.util.Random;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import javax.net.ssl.SSLException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class EncryptionTest {
    private static final Duration LIMIT = Duration.ofSeconds(30);
    private static final String TEXT = "a gradient, in plain words";

    private final Network plain = Network.loopback(Secret.random());
    private final Network encrypted = plain.withEncryption(Encryption.ALWAYS);
    private final BlockingQueue<PeerChannel> accepted = new LinkedBlockingQueue<>();

    /** Echoes far more than one key may protect, in both directions. */
    static final class ManyKeys {
        private ManyKeys() {}

        public static void main(String[] arguments) throws Exception {
            java.security.Security.setProperty("jdk.tls.keyLimits", "AES/GCM/NoPadding KeyUpdate 2^16");
            Network network = Network.loopback(Secret.random()).withEncryption(Encryption.ALWAYS);
            FrameLoop loop = new FrameLoop("echo");
            Listener port = network.listen("port", channel -> loop.serve(channel, ManyKeys::echo));
            PeerChannel channel = network.connect(port.address(), LIMIT);
            Random random = new Random(1);
            for (int round = 0; round < 200; round++) {
                byte[] frame = new byte[random.nextInt(100_000)];
                random.nextBytes(frame);
                Framing.write(new DataOutputStream(channel.output()), frame);
                assertThat(Arrays.mismatch(Framing.read(new DataInputStream(channel.input())), frame))
                        .isEqualTo(-1);
            }
        }

        private static FramedConnection.Receiver echo(FramedConnection connection) {
            return new FramedConnection.Receiver() {
                @Override
                public void received(byte[] frame) {
                    connection.send(frame);
                }

                @Override
                public void closed() {}
            };
        }
    }

    @ParameterizedTest
    @CsvSource({"AUTO, AUTO, true", "NEVER, NEVER, true", "ALWAYS, NEVER, false", "NEVER, ALWAYS, false"})
    void onLoopbackTheBytesShowUnlessEitherEndAsksForTls(Encryption dialler, Encryption acceptor, boolean shown)
            throws Exception {
        try (Listener port = plain.withEncryption(acceptor).listen("port", accepted::add);
                Tap tap = new Tap(port.address(), Tap.NONE, Tap.NONE);
                PeerChannel out = plain.withEncryption(dialler).connect(tap.address(), LIMIT);
                PeerChannel in = next()) {
            out.output().write(TEXT.getBytes(StandardCharsets.UTF_8));
            assertThat(in.input().readNBytes(TEXT.length()))
                    .asString(StandardCharsets.UTF_8)
                    .isEqualTo(TEXT);
            assertThat(tap.seen().contains(TEXT)).isEqualTo(shown);
        }
    }

    /** One byte too many would cost each long write a record, a segment and a system call. */
    @ParameterizedTest
    @ValueSource(ints = {4096, 16_405, 65_480, 130_960})
    void thePayloadForSoManyBytesMakesExactlyThat(int socketBytes) throws Exception {
        try (Listener port = encrypted.listen("port", accepted::add);
                Tap tap = new Tap(port.address(), Tap.NONE, Tap.NONE);
                PeerChannel out = encrypted.connect(tap.address(), LIMIT);
                PeerChannel in = next()) {
            int handshakeBytes = tap.seen().length();
            byte[] payload = new byte[out.payloadBytes(socketBytes)];
            Daemon.start("sender", () -> catchThrowable(() -> out.output().write(payload)));
            in.socket().socket().setSoTimeout((int) LIMIT.toMillis());
            assertThat(in.input().readNBytes(payload.length)).isEqualTo(payload);
            assertThat(tap.seen().length() - handshakeBytes).isEqualTo(socketBytes);
        }
    }

    @Test
    void aChangedByteEndsTheConnectionBeforeAnyWrongOneIsRead() throws Exception {
        byte[] sent = new byte[100_000];
        Random random = new Random(1);
        random.nextBytes(sent);
        for (int trial = 0; trial < 20; trial++) {
            // Past the handshake.
            int place = 2000 + random.nextInt(sent.length - 2000);
            try (Listener port = encrypted.listen("port", accepted::add);
                    Tap tap = new Tap(port.address(), Tap.flip(place), Tap.NONE);
                    PeerChannel out = encrypted.connect(tap.address(), LIMIT);
                    PeerChannel in = next()) {
                Daemon.start("sender", () -> sendUntilClosed(out, sent));
                ByteArrayOutputStream received = new ByteArrayOutputStream();
                assertThatThrownBy(() -> in.input().transferTo(received)).isInstanceOf(SSLException.class);
                assertThat(Arrays.mismatch(received.toByteArray(), sent))
                        .isEqualTo(received.size())
                        .isLessThan(place);
            }
        }
    }

    @Test
    void aReplayedRecordIsNotReadTwice() throws Exception {
        AtomicBoolean replay = new AtomicBoolean();
        Tap.Change twice = (bytes, offset) -> replay.get()
                ? ByteBuffer.allocate(2 * bytes.length).put(bytes).put(bytes).array()
                : bytes;
        try (Listener port = encrypted.listen("port", accepted::add);
                Tap tap = new Tap(port.address(), twice, Tap.NONE);
                PeerChannel out = encrypted.connect(tap.address(), LIMIT);
                PeerChannel in = next()) {
            replay.set(true);
            out.output().write(7);
            assertThat(in.input().read()).isEqualTo(7);
            assertThatThrownBy(in.input()::read).isInstanceOf(SSLException.class);
        }
    }

    @Test
    void aRequestForTlsCannotBeTakenOffInEitherDirection() throws Exception {
        try (Listener port = encrypted.listen("port", accepted::add);
                Tap tap = new Tap(port.address(), Tap.NONE, Tap.flip(0))) {
            assertThatThrownBy(() -> plain.connect(tap.address(), LIMIT)).isInstanceOf(EOFException.class);
        }
        try (Listener port = plain.listen("port", accepted::add);
                Tap tap = new Tap(port.address(), Tap.flip(0), Tap.NONE)) {
            assertThatThrownBy(() -> encrypted.connect(tap.address(), LIMIT)).isInstanceOf(EOFException.class);
        }
        assertThat(accepted).isEmpty();
    }

    /** Whoever sits in between can pass the first handshake on, and then answer TLS's themselves. */
    @Test
    void anotherCertificateIsRefused() throws Exception {
        try (ServerSocketChannel port = plain.bind();
                SocketChannel dialled = SocketChannel.open(port.getLocalAddress());
                SocketChannel other = port.accept()) {
            TlsChannel stranger = Secret.random().tls().over(other, false);
            Daemon.start("stranger", () -> catchThrowable(stranger::handshake));
            assertThatThrownBy(plain.secret().tls().over(dialled, true)::handshake)
                    .isInstanceOf(SSLException.class)
                    .hasMessageContaining("this job's certificate");
        }
    }

    /** The JDK changes the key every 128 GiB, which a long job reaches. It reads that limit once, hence the process. */
    @Test
    void aConnectionOutlivesItsKeys() throws Exception {
        Process process = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-cp",
                        System.getProperty("java.class.path"),
                        ManyKeys.class.getName())
                .redirectErrorStream(true)
                .start();
        try {
            assertThat(process.waitFor(100, TimeUnit.SECONDS)).isTrue();
            assertThat(process.getInputStream()).isEmpty();
            assertThat(process.exitValue()).isZero();
        } finally {
            process.destroyForcibly();
        }
    }

    private PeerChannel next() throws InterruptedException {
        return Objects.requireNonNull(accepted.poll(LIMIT.toSeconds(), TimeUnit.SECONDS));
    }

    /** A changed length may make the reader wait for bytes beyond the first copy. */
    private static void sendUntilClosed(PeerChannel out, byte[] bytes) {
        catchThrowable(() -> {
            while (true) {
                out.output().write(bytes);
            }
        });
    }
}
