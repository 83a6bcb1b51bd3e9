package org.atoll.driver.internal.runtime.local;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.atoll.core.internal.json.Json;
import org.atoll.driver.internal.lease.Holder;
import org.atoll.tasks.internal.storage.HostProcess;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** When and where an archive is made. The JDK is a stub; {@code ScriptIT} has the real one. */
class ArchiveMakerTest {
    private final List<String> said = new ArrayList<>();

    @TempDir
    Path folder;

    private Path jar;
    private Path java;
    private Path beside;

    @BeforeEach
    void makeAJarAndAJdk() throws IOException {
        jar = folder.resolve("atoll.jar");
        beside = folder.resolve("atoll-classes");
        try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(jar))) {
            zip.putNextEntry(new ZipEntry("META-INF/atoll-training/commands"));
            zip.write("job\n".getBytes(StandardCharsets.UTF_8));
        }
        java = Files.writeString(Files.createDirectory(folder.resolve("bin")).resolve("java"), """
                #!/bin/sh
                echo half >draft
                if [ -e "$0.broken" ]; then echo No space left on device; exit 1; fi
                """);
        assertThat(java.toFile().setExecutable(true)).isTrue();
    }

    private ClassArchive archive() throws IOException {
        return new ClassArchive(jar, java, folder.resolve("cache"));
    }

    private Path make() throws Exception {
        new ArchiveMaker(archive()).makeUnlessFailed(said::add, warning -> said.add("warning: " + warning));
        return archive().find().orElse(null);
    }

    @Test
    void isMadeOnceAndReplacedWithItsJarOrItsJdk() throws Exception {
        Path first = make();
        assertThat(make()).isEqualTo(first).hasParent(beside);
        assertThat(said).hasSize(1);

        Files.setLastModifiedTime(jar, FileTime.fromMillis(1000));
        assertThat(archive().hold(true)).isEmpty();
        Path second = make();
        Files.writeString(Files.createDirectory(folder.resolve("lib")).resolve("modules"), "an update");
        assertThat(archive().hold(true)).isEmpty();
        Files.createDirectories(beside.resolve("scratch-of-a-killed-maker/jobs"));
        Path third = make();

        assertThat(List.of(first, second, third)).doesNotHaveDuplicates();
        assertThat(beside.toFile().list())
                .containsOnly(third.toFile().getName(), jarOf(third).toFile().getName());
    }

    @Test
    void aJobKeepsItsCopyOfTheJarThroughARebuildAndTheNextArchive() throws Exception {
        Path first = make();
        byte[] built = Files.readAllBytes(jar);
        Path held = archive().hold(true).orElseThrow().jar();

        Files.write(jar, new byte[1], StandardOpenOption.APPEND);
        assertThat(make()).isNotNull().isNotEqualTo(first);

        assertThat(held).hasBinaryContent(built);
        assertThat(new ClassArchive(held, java, folder.resolve("cache")).find()).contains(first);
    }

    @Test
    void aCommandThatRunsFromAnObsoleteCopyReplacesIt() throws Exception {
        Path first = make();
        Files.writeString(Files.createDirectory(folder.resolve("lib")).resolve("modules"), "an update");

        new ArchiveMaker(new ClassArchive(jarOf(first), java, folder.resolve("cache")))
                .makeUnlessFailed(said::add, warning -> said.add("warning: " + warning));

        assertThat(said).noneMatch(line -> line.startsWith("warning: "));
        assertThat(archive().find()).get().isNotEqualTo(first);
    }

    @Test
    void aJobOnAnotherHostKeepsItsArchiveThoughItsLockIsNotSeen() throws Exception {
        Path first = make();
        Path lease = Files.writeString(
                Files.createDirectory(beside.resolve("leases")).resolve(ClassArchive.leasePrefix(first) + "far"),
                Json.write(new Holder("token", "", new HostProcess("far", "far", "far", "", 7, "1"), "", null)));

        Files.write(jar, new byte[1], StandardOpenOption.APPEND);
        make();
        assertThat(jarOf(first)).exists();

        Files.delete(lease);
        Files.write(jar, new byte[1], StandardOpenOption.APPEND);
        make();
        assertThat(jarOf(first)).doesNotExist();
    }

    private static Path jarOf(Path archive) {
        return ClassArchive.sibling(archive, ClassArchive.COPY_SUFFIX);
    }

    @Test
    void aFailureLeavesNoArchiveAndIsNotRepeatedAtOnce() throws Exception {
        Files.createFile(folder.resolve("bin/java.broken"));

        assertThat(make()).isNull();
        assertThat(make()).isNull();

        assertThat(said).hasSize(2).last().asString().startsWith("warning: ").contains("No space left");
        assertThat(beside.toFile().list()).noneMatch(name -> name.startsWith("scratch"));
    }

    @Test
    void aFolderThatOthersCanWriteToIsNotUsed() throws Exception {
        make();
        Files.setPosixFilePermissions(beside, PosixFilePermissions.fromString("rwxrwxrwx"));

        assertThat(archive().hold(true)).isEmpty();
        assertThat(make()).hasParent(folder.resolve("cache"));
    }

    @Test
    void aFolderHoldsOnlySoMany() throws Exception {
        for (int i = 0; i <= ArchiveMaker.MAX_ARCHIVES; i++) {
            jar = Files.move(jar, folder.resolve(i + ".jar"));
            assertThat(make()).isNotNull();
        }

        assertThat(beside.toFile().list()).hasSize(2 * ArchiveMaker.MAX_ARCHIVES);
    }
}
