package org.atoll.tasks.internal.agent;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ConcurrentSkipListMap;
import javax.inject.Inject;
import org.apache.reef.tang.annotations.Parameter;
import org.atoll.core.internal.elastic.Activity;
import org.atoll.core.internal.group.StrictGroup;
import org.atoll.core.internal.json.Json;
import org.atoll.operators.Elastic;
import org.atoll.operators.GroupException;
import org.atoll.operators.Op;
import org.atoll.parameters.CheckpointDirectory;
import org.atoll.tasks.BadInputException;
import org.atoll.tasks.DataFiles;
import org.atoll.tasks.PartFiles;
import org.atoll.tasks.internal.agent.PartFolder.Draft;
import org.atoll.tasks.internal.agent.PartFolder.Manifest;
import org.atoll.tasks.internal.input.InputPaths;
import org.atoll.tasks.internal.storage.Listing;
import org.atoll.tasks.internal.storage.Retry;
import org.atoll.tasks.internal.storage.Store;
import org.jspecify.annotations.Nullable;

/**
 * Ties each {@link PartFolder} to the steps of {@code Elastic}. A folder's version is part of the kept state, so it
 * goes back with a step, reaches newcomers and is saved in checkpoints. It does not depend on the members or the
 * shards, so a repeated step passes its check.
 */
final class ElasticParts implements PartFiles {
    private static final int MAX_FOLDERS = 10_000;
    private static final String LINEAGE = "_parts-of.";

    private record Version(long number, boolean isCommitted) {}

    private record Part(String folder, int number) {}

    record Written(String folder, Draft draft) {}

    record MemberParts(List<Written> parts) {}

    /** One run of a step on this member. A thread that outlasts it adds nothing to the next. */
    private static final class StepRun {
        final Set<Part> begun = ConcurrentHashMap.newKeySet();
        final Queue<Written> written = new ConcurrentLinkedQueue<>();
        final int view;
        final int rank;
        final boolean discards;

        StepRun(int view, int rank, boolean discards) {
            this.view = view;
            this.rank = rank;
            this.discards = discards;
        }
    }

    private final Agent agent;
    private final StrictGroup group;
    private final Elastic elastic;
    private final String job;
    private final String driver;
    private final String checkpoints;
    private final InputPaths inputs;
    private final boolean discards;
    private final SortedMap<String, Version> versions = new ConcurrentSkipListMap<>();
    private final Map<String, PartFolder> claimed = new HashMap<>();
    private volatile @Nullable StepRun current;

    /** The step that ended last, until it is saved. */
    private @Nullable StepRun ended;

    @Inject
    ElasticParts(
            Agent agent,
            Elastic elastic,
            @Parameter(JobId.class) String jobId,
            @Parameter(DriverId.class) String driver,
            @Parameter(CheckpointDirectory.class) String checkpoints,
            @Parameter(InputPaths.Encoded.class) String inputs,
            @Parameter(DiscardsParts.class) boolean discards) {
        this.agent = agent;
        this.group = agent.strictGroup;
        this.elastic = elastic;
        this.job = Long.toHexString(
                UUID.nameUUIDFromBytes(jobId.getBytes(StandardCharsets.UTF_8)).getLeastSignificantBits());
        this.driver = driver;
        this.checkpoints = checkpoints;
        this.inputs = InputPaths.decode(inputs);
        this.discards = discards;
        elastic.keep(this::writeVersions, this::readVersions);
        agent.parts = this;
    }

    @Override
    public void write(String folder, int number, DataFiles.Content content) throws IOException {
        StepRun run = current;
        if (run == null || agent.isActingAlone) {
            throw new GroupException("PartFiles.write must be called inside a step of Elastic, and not in the action of"
                    + " once. If need be, call it in a run of one step.");
        } else if (number < 0) {
            throw new GroupException("The number of a part must not be negative, but it is " + number + ".");
        }
        String path = canonical(folder);
        long version = nextVersion(path);
        if (!run.begun.add(new Part(path, number))) {
            throw writtenTwice(path, number, agent.spec.task() + " twice");
        }
        if (run.discards) {
            content.writeTo(OutputStream.nullOutputStream());
            run.written.add(new Written(path, new Draft(number, "", 0)));
            return;
        }
        Draft draft = claim(path).write(run.view, run.rank, version, number, content);
        run.written.add(new Written(path, draft));
        if (agent.stopped().isDone()) {
            // The others may have cleaned the folder already.
            claim(path).delete(draft.name());
            throw new GroupException(agent.stopped().join().reason());
        }
    }

    @Override
    public void commit() throws Exception {
        if (current != null || agent.isActingAlone) {
            throw new GroupException("PartFiles.commit cannot be called inside a step, or inside the action of once.");
        }
        elastic.once(() -> {
            for (Map.Entry<String, Version> folder : versions.entrySet()) {
                if (!folder.getValue().isCommitted && !discards) {
                    claim(folder.getKey()).commit(group.view(), folder.getValue().number);
                }
            }
            versions.replaceAll((path, version) -> new Version(version.number, true));
        });
    }

    /** A step goes on after an action inside it. */
    void programIs(Activity activity) {
        if (activity == Activity.ORDINARY) {
            current = null;
        } else if (activity != Activity.ACTING && current == null) {
            current = new StepRun(group.view(), group.rank(), discards || activity == Activity.REPEATING);
        }
    }

    void endStep() {
        StepRun run = current;
        current = null;
        ended = run;
        if (run != null && run.written.size() != run.begun.size()) {
            throw new GroupException("A step ended although a call of PartFiles.write had thrown, or had not returned."
                    + " Wait for each call, and let its exception leave the step.");
        }
    }

    /** The members' vote carries this, so a step that writes nothing needs no collective here. */
    boolean hasUnsavedParts() {
        return ended != null && !ended.written.isEmpty();
    }

    /** Has the members agree on what the step has written. A vote follows, so it counts only once that is saved. */
    void save() {
        StepRun run = ended;
        ended = null;
        if (run == null) {
            return;
        }
        SortedMap<String, SortedMap<Integer, Draft>> folders = new TreeMap<>();
        for (Written part : gather(List.copyOf(run.written))) {
            int number = part.draft.number();
            if (folders.computeIfAbsent(part.folder, path -> new TreeMap<>()).put(number, part.draft) != null) {
                throw writtenTwice(part.folder, number, "two members");
            }
        }
        folders.forEach((path, drafts) -> {
            long version = nextVersion(path);
            if (run.rank == 0 && !run.discards) {
                record(run.view, path, version, drafts);
            }
            versions.put(path, new Version(version, false));
        });
    }

    /** Throws unless every folder is whole. A job that resumes a checkpoint may have skipped the commit. */
    void programReturned() throws IOException {
        for (Map.Entry<String, Version> folder : versions.entrySet()) {
            if (!folder.getValue().isCommitted) {
                throw new GroupException("The program wrote parts to " + folder.getKey() + ", and returned without"
                        + " committing them. Call PartFiles.commit() on every member, after the run that writes them.");
            } else if (!discards
                    && group.rank() == 0
                    && !PartFolder.isWhole(folder.getKey(), folder.getValue().number)) {
                throw new BadInputException("The output " + folder.getKey() + " was deleted or changed after its"
                        + " commit. Run the job again with a new folder, and not from a checkpoint.");
            }
        }
    }

    private void record(int view, String path, long version, SortedMap<Integer, Draft> drafts) {
        int count = drafts.size();
        boolean isOneForEach =
                drafts.lastKey() == count - 1 && (count == agent.spec.shardCount() || count == group.size());
        try {
            claim(path).record(view, version, new Manifest(List.copyOf(drafts.values()), isOneForEach));
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot write to " + path + ": " + Listing.reason(e), e);
        }
    }

    /** The text travels as longs. Bytes might hold numbers, so the check of a recovery would allow for rounding. */
    private List<Written> gather(List<Written> own) {
        byte[] text =
                own.isEmpty() ? new byte[0] : Json.write(new MemberParts(own)).getBytes(StandardCharsets.UTF_8);
        long[] longest = {(text.length + Long.BYTES - 1) / Long.BYTES};
        group.allReduce(longest, Op.MAX);
        if (longest[0] == 0) {
            return List.of();
        }
        long[] mine = new long[Math.toIntExact(longest[0])];
        ByteBuffer padded = ByteBuffer.wrap(Arrays.copyOf(text, mine.length * Long.BYTES));
        padded.asLongBuffer().get(mine);
        long[] all = new long[Math.multiplyExact(mine.length, group.size())];
        group.allGather(mine, all);
        List<Written> parts = new ArrayList<>();
        for (int start = 0; start < all.length; start += mine.length) {
            padded.asLongBuffer().put(all, start, mine.length);
            String json = new String(padded.array(), StandardCharsets.UTF_8).replace("\0", "");
            if (!json.isEmpty()) {
                parts.addAll(Json.read(json, MemberParts.class).parts);
            }
        }
        return parts;
    }

    private long nextVersion(String path) {
        Version last = versions.get(path);
        if (last == null && versions.size() >= MAX_FOLDERS) {
            throw new GroupException("A job may write parts to at most " + MAX_FOLDERS + " folders.");
        } else if (last != null && last.isCommitted) {
            throw new GroupException(
                    "A step wrote to " + path + " after PartFiles.commit had marked it as whole. Name another folder.");
        }
        return last == null ? 1 : last.number + 1;
    }

    private synchronized PartFolder claim(String path) throws IOException {
        PartFolder folder = claimed.get(path);
        if (folder == null) {
            DataFiles.checkOutsideInputs(path + "/" + new Draft(0, "", 0).partName(), inputs.paths());
            folder = PartFolder.claim(path, checkpoints.isEmpty() ? job : Retry.get(this::lineage), driver);
            claimed.put(path, folder);
        }
        return folder;
    }

    /** Returns the first job that wrote parts with this folder of checkpoints, where an empty file names it. */
    private String lineage() throws IOException {
        Store store = Store.of(checkpoints);
        store.createFolders(checkpoints);
        Optional<String> first = store.children(checkpoints, name -> name.startsWith(LINEAGE)).stream()
                .map(file -> file.name().substring(LINEAGE.length()))
                .min(String::compareTo);
        if (first.isEmpty()) {
            store.createNew(checkpoints + "/" + LINEAGE + job, new byte[0]);
        }
        return first.orElse(job);
    }

    /** Returns one name for all the ways to spell a folder. */
    private static String canonical(String folder) throws IOException {
        if (!folder.startsWith("/") && !Store.SCHEME.matcher(folder).lookingAt()) {
            throw new BadInputException("The folder '" + folder + "' for parts is a relative path, but each task has"
                    + " a working directory of its own. Give an absolute path, or a Hadoop path with a scheme.");
        }
        String resolved = Store.of(folder).resolve(folder);
        return resolved.startsWith("/") ? new File(resolved).getCanonicalPath() : resolved;
    }

    private static GroupException writtenTwice(String folder, int number, String byWhom) {
        return new GroupException("Part " + number + " of " + folder + " was written by " + byWhom + " in one step."
                + " Give each part a number of its own, such as that of its shard or partition.");
    }

    private void writeVersions(DataOutput out) throws IOException {
        out.writeInt(versions.size());
        for (Map.Entry<String, Version> folder : versions.entrySet()) {
            out.writeUTF(folder.getKey());
            out.writeLong(folder.getValue().number);
            out.writeBoolean(folder.getValue().isCommitted);
        }
    }

    private void readVersions(DataInput in) throws IOException {
        versions.clear();
        for (int left = in.readInt(); left > 0; left--) {
            versions.put(in.readUTF(), new Version(in.readLong(), in.readBoolean()));
        }
    }
}
