package org.atoll.it.fuzz;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.atoll.core.internal.checkpoint.CheckpointFile;
import org.atoll.core.internal.json.Json;
import org.atoll.core.internal.json.JsonChannel;
import org.atoll.core.internal.net.Address;
import org.atoll.core.internal.protocol.ToDriver;
import org.atoll.core.internal.protocol.ToTask;
import org.atoll.driver.internal.json.Databind;
import org.atoll.tasks.BadInputException;
import org.atoll.trainer.libsvm.IndexRange;
import org.atoll.trainer.libsvm.RowLoader;
import org.atoll.trainer.libsvm.RowReader;
import org.atoll.trainer.libsvm.Rows;
import org.atoll.trainer.model.FittedModel;
import org.atoll.trainer.model.ModelReader;
import org.atoll.trainer.passes.Data;
import org.atoll.trainer.passes.Loss;
import org.atoll.trainer.passes.WorkerThreads;
import org.atoll.trainer.training.Fit;
import org.atoll.trainer.training.InMemory;
import org.atoll.trainer.training.Method;
import org.atoll.trainer.training.Problem;
import org.atoll.trainer.training.Trained;

/**
 * What {@code scripts/fuzz} gives to Jazzer. Each target may return or refuse its input cleanly; any other exception, a
 * hang or a large allocation is a finding. {@link #main} writes a valid input for each, to start from.
 */
public final class Targets {
    private static final Map<String, String> IDENTITY = Map.of("a", "b");
    private static final String ROWS = "\ufeff+1 qid:3 3:.5 1:1E-3 # a\r\n\n-1\t2:2.0\n";

    private static final String JSON_MODEL = """
            {"format": "atoll-model", "version": 1, "loss": "softmax", "lambda": 0.1, "l1": 0, "label": "y",
             "classes": ["a", "b", "c"], "intercept": [0, 1, 2], "features": [
              {"column": "x", "missing": true, "weights": [1, 2, 3]},
              {"column": "z", "level": "", "weights": [0, 0, 1]}]}
            """;

    private Targets() {}

    public static void main(String[] arguments) throws Exception {
        Fit training = InMemory.start(Tiny.PROBLEM, Tiny.DATA);
        training.step();
        ByteArrayOutputStream checkpoint = new ByteArrayOutputStream();
        CheckpointFile.write(checkpoint, IDENTITY, training::writeTo);
        byte[] message = Json.bytes(new ToDriver.Hello("SlaveTask-0", 1, 2, new Address("a", 3), 4));
        Map<String, byte[]> seeds = Map.of(
                "Row", ROWS.getBytes(StandardCharsets.UTF_8),
                "Model", new Trained(Tiny.PROBLEM, training).text().getBytes(StandardCharsets.UTF_8),
                "Checkpoint", checkpoint.toByteArray(),
                "Frame",
                        ByteBuffer.allocate(4 + message.length)
                                .putInt(message.length)
                                .put(message)
                                .array());
        for (Map.Entry<String, byte[]> seed : seeds.entrySet()) {
            Files.write(
                    Files.createDirectories(Path.of(arguments[0], seed.getKey()))
                            .resolve("seed"),
                    seed.getValue());
        }
        Files.writeString(Path.of(arguments[0], "Model", "json"), JSON_MODEL);
    }

    /** The row parser, whose rows must also be in their one form. */
    public static final class Row {
        public static void fuzzerTestOneInput(byte[] input) throws IOException {
            try (RowReader row = new RowReader(new ByteArrayInputStream(input), "file", IndexRange.ANY)) {
                while (row.next()) {
                    for (int i = 0; i < row.size(); i++) {
                        require(row.indices()[i] > (i == 0 ? -1 : row.indices()[i - 1]));
                        require(Double.isFinite(row.values()[i]));
                    }
                }
            } catch (BadInputException e) {
                requireClean(e);
            }
        }
    }

    /** The model reader. */
    public static final class Model {
        public static void fuzzerTestOneInput(byte[] input) throws IOException {
            try {
                FittedModel model = ModelReader.read(new ByteArrayInputStream(input), "file");
                require(Arrays.stream(model.weights()).allMatch(Double::isFinite));
            } catch (BadInputException e) {
                requireClean(e);
            }
        }
    }

    /** The checkpoint reader. It reads on whatever the checksum says, since a fuzzer would never get past that. */
    public static final class Checkpoint {
        public static void fuzzerTestOneInput(byte[] input) throws IOException, InterruptedException {
            CheckpointFile.isIntact(new ByteArrayInputStream(input), input.length);
            try {
                CheckpointFile.read(
                        new ByteArrayInputStream(input),
                        "file",
                        IDENTITY,
                        state -> InMemory.resume(state, Tiny.PROBLEM, Tiny.DATA),
                        BadInputException::new);
            } catch (BadInputException e) {
                require(e.getMessage().contains("checkpoint"));
            }
        }
    }

    /** The decoder of control frames, in both directions. */
    public static final class Frame {
        /** Jazzer instruments Jackson's classes as they load, which must not count against one input's time limit. */
        public static void fuzzerInitialize() {
            Json.read(Json.write(new ToDriver.Ready("")), ToDriver.class);
            Databind.MAPPER.convertValue(1, String.class);
        }

        public static void fuzzerTestOneInput(byte[] input) {
            for (Class<?> type : List.of(ToDriver.class, ToTask.class)) {
                try {
                    require(type.isInstance(
                            JsonChannel.decode(new DataInputStream(new ByteArrayInputStream(input)), type)));
                } catch (IOException e) {
                    // The connection is closed, as for any broken peer.
                }
            }
        }
    }

    private static void requireClean(BadInputException refusal) {
        String message = refusal.getMessage();
        require(message.contains("file")
                && message.length() < 2000
                && message.chars().noneMatch(Character::isISOControl));
    }

    private static void require(boolean condition) {
        if (!condition) {
            throw new AssertionError();
        }
    }

    private static final class Tiny {
        static final Data DATA;
        static final Problem PROBLEM;

        static {
            try {
                RowReader text = new RowReader(
                        new ByteArrayInputStream(ROWS.getBytes(StandardCharsets.UTF_8)), "file", IndexRange.ANY);
                List<Rows> rows = List.of(new RowLoader(1 << 10).read(text, "file", bytes -> {}));
                WorkerThreads lanes = new WorkerThreads(1);
                DATA = query -> query.answer(rows, lanes);
                PROBLEM = InMemory.survey(DATA, InMemory.settings(Loss.LOGISTIC, true, Method.NEWTON, 1000));
            } catch (IOException | InterruptedException e) {
                throw new IllegalStateException(e);
            }
        }
    }
}
