package org.atoll.driver.files;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.jar.Attributes;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.zip.ZipEntry;
import javax.inject.Inject;
import org.apache.reef.tang.annotations.Name;
import org.apache.reef.tang.annotations.NamedParameter;
import org.apache.reef.tang.annotations.Parameter;
import org.apache.reef.task.Task;
import org.atoll.driver.Job;
import org.atoll.driver.JobResult;
import org.atoll.parameters.CheckpointDirectory;
import org.atoll.parameters.Workers;
import org.atoll.tasks.DataFiles;
import org.atoll.tasks.JobInfo;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a job reads stays as it was at its start, and what it writes is its own. */
@Timeout(120)
class GivenFilesTest {
    @TempDir
    Path folder;

    @NamedParameter(doc = "A file to read.")
    static final class Lookup implements Name<String> {}

    @NamedParameter(doc = "A file to write.")
    static final class Result implements Name<String> {}

    /** Its first attempt overwrites the originals and fails. The second returns what it is given. */
    static final class Rebuilder implements Task {
        private final JobInfo job;
        private final String lookup;

        @Inject
        Rebuilder(JobInfo job, @Parameter(Lookup.class) String lookup) {
            this.job = job;
            this.lookup = lookup;
        }

        @Override
        public byte[] call(byte[] memento) throws IOException {
            if (job.attempt() == 1) {
                build(Path.of(job.arguments().get(0)), "rebuilt");
                throw new IllegalStateException("A new attempt is to read the files");
            }
            List<String> read = new ArrayList<>(List.of(text(DataFiles.open(lookup))));
            for (String name : List.of("in-jar", "in-library", "in-folder")) {
                read.add(text(Thread.currentThread().getContextClassLoader().getResourceAsStream(name)));
            }
            if (Files.exists(Path.of("reef/global"))) {
                read.add(Files.readString(Path.of("reef/global/shipped")));
            }
            return String.join(" ", read).getBytes(StandardCharsets.UTF_8);
        }

        private static String text(InputStream in) throws IOException {
            try (in) {
                return new String(Objects.requireNonNull(in).readAllBytes(), StandardCharsets.UTF_8);
            }
        }
    }

    /** Writes its job's file. */
    static final class Writer implements Task {
        private final String file;

        @Inject
        Writer(@Parameter(Result.class) String file) {
            this.file = file;
        }

        @Override
        public byte[] call(byte[] memento) throws IOException {
            DataFiles.writeResult(file, out -> out.write('a'));
            return new byte[0];
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"threads", "local"})
    void aReplacementGetsTheFilesThatTheJobStartedWith(String runtime) throws IOException {
        build(folder, "first");
        Job job = Job.of(Rebuilder.class)
                .runtime(runtime)
                .jobDir(folder.resolve("classes/job at 12:30"))
                .set(Workers.class, 1)
                .arguments(List.of(folder.toString()))
                .jar(folder.resolve("app.jar"))
                .jar(folder.resolve("classes"))
                .inputFile(Lookup.class, folder.resolve("lookup").toString());
        boolean ships = runtime.equals("local");

        JobResult result = (ships ? job.file(folder.resolve("shipped")) : job).run(event -> {});

        assertThat(result.exitStatus()).as(result.message()).isZero();
        assertThat(folder.resolve("lookup")).hasContent("rebuilt");
        assertThat(result.results().get(JobInfo.slave(0)))
                .asString(StandardCharsets.UTF_8)
                .isEqualTo("first first first first" + (ships ? " first" : ""));
        assertThat(folder.resolve("classes/job at 12:30/work")).doesNotExist();
    }

    @Test
    void anOutputIsOneJobsAtATimeAndKeepsNoDrafts() throws IOException {
        Path out = Files.createDirectory(folder.resolve("out"));
        Files.writeString(out.resolve(".model.0123456789abcdef.tmp"), "a killed attempt's");
        Files.writeString(out.resolve(".other.0123456789abcdef.tmp"), "another job's");
        List<JobResult> meanwhile = new ArrayList<>();

        JobResult first = writer("first", "out/model")
                .onSubmitted((id, path) ->
                        meanwhile.add(writer("second", "out/../out/model").run(other -> {})))
                .run(event -> {});

        assertThat(first.exitStatus()).as(first.message()).isZero();
        assertThat(meanwhile.get(0).exitStatus()).isEqualTo(2);
        assertThat(meanwhile.get(0).message()).contains("Another job is writing", "model");
        assertThat(out.toFile().list()).containsExactlyInAnyOrder("model", ".other.0123456789abcdef.tmp");
        assertThat(writer("third", "out/model").run(event -> {}).exitStatus()).isZero();
    }

    @Test
    void nothingThatAJobWritesMayLieInItsInput() throws IOException {
        Path data = Files.createDirectory(folder.resolve("data"));
        Files.writeString(data.resolve("rows"), "a row\n");

        for (Job job : List.of(
                writer("file", "data/model"),
                writer("data/job", "model"),
                writer("folder", "model").runtime("local").outputFolder(data + "/out"),
                writer("saved", "model").set(CheckpointDirectory.class, data + "/saved"))) {
            JobResult result = job.input(data.toString()).run(event -> {});

            assertThat(result.exitStatus()).isEqualTo(2);
            assertThat(result.message()).contains("as a part of the input " + data);
        }
        assertThat(data.toFile().list()).containsExactly("rows");
    }

    private Job writer(String name, String file) {
        return Job.of(Writer.class)
                .runtime("threads")
                .jobDir(folder.resolve(name))
                .set(Workers.class, 1)
                .outputFile(Result.class, folder.resolve(file).toString());
    }

    /** Writes into the files that are there, as a build does. */
    private static void build(Path folder, String text) throws IOException {
        Files.writeString(folder.resolve("lookup"), text);
        Files.writeString(folder.resolve("shipped"), text);
        Files.writeString(Files.createDirectories(folder.resolve("classes")).resolve("in-folder"), text);
        jar(folder.resolve("app.jar"), "lib/library.jar .", "in-jar", text);
        jar(Files.createDirectories(folder.resolve("lib")).resolve("library.jar"), "../app.jar", "in-library", text);
    }

    private static void jar(Path file, String classPath, String entry, String text) throws IOException {
        Manifest manifest = new Manifest();
        manifest.getMainAttributes().put(Attributes.Name.MANIFEST_VERSION, "1.0");
        manifest.getMainAttributes().put(Attributes.Name.CLASS_PATH, classPath);
        try (JarOutputStream jar = new JarOutputStream(Files.newOutputStream(file), manifest)) {
            jar.putNextEntry(new ZipEntry(entry));
            jar.write(text.getBytes(StandardCharsets.UTF_8));
        }
    }
}
