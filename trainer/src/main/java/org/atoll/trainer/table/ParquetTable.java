package org.atoll.trainer.table;

import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.parquet.ParquetReadOptions;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.impl.ColumnReadStoreImpl;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.crypto.ParquetCryptoRuntimeException;
import org.apache.parquet.example.DummyRecordConverter;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.hadoop.metadata.FileMetaData;
import org.apache.parquet.hadoop.metadata.ParquetMetadata;
import org.apache.parquet.io.SeekableInputStream;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.Type;
import org.atoll.tasks.BadInputException;
import org.atoll.tasks.files.FilePart;
import org.atoll.trainer.libsvm.Excerpt;
import org.jspecify.annotations.Nullable;

/**
 * A Parquet table. A part of the file has the same share of its rows as of its bytes. The footer is at the file's end,
 * so a stream is first copied to a temporary file. A column is read only once a cell of it is asked for, so the others
 * take no memory, and may be of any kind.
 */
final class ParquetTable extends Table {
    /** The most bytes that {@link #isAtStartOf} pushes back. */
    static final int START_BYTES = 8;

    /** The pages that a part has of a row group's columns are read whole, so they may take this share of the heap. */
    private static final int HEAP_PARTS = 4;

    /** Both parts decode the dictionary and the page at a cut, which a part of few rows would not repay. */
    private static final int CUT_ROWS = 1 << 16;

    private static final int MAGIC_BYTES = 4;

    /** The control character tells an encrypted file from a text whose first column is PARENT. */
    private static final Pattern START = Pattern.compile("PAR1|PARE.*[\\x00-\\x08\\x15].*", Pattern.DOTALL);

    private static final Set<CompressionCodecName> MISSING_CODECS =
            Set.of(CompressionCodecName.BROTLI, CompressionCodecName.LZO);

    private final ParquetReadOptions options = ParquetReadOptions.builder(new PlainParquetConfiguration())
            .usePageChecksumVerification()
            .build();
    private final long maxGroupBytes;
    private final FilePart part;
    private final FileMetaData metadata;
    private final List<BlockMetaData> groups;
    private final List<String> columns;
    private final Set<String> pandasIndex;

    /** The place of each flat column's chunk in a row group, by the field's name. */
    private final Map<String, Integer> chunks = new HashMap<>();

    private final boolean[] used;
    private final long[] usedBytesByGroup;
    private final @Nullable ParquetColumn[] loaded;

    /** The number in the file of each row group's first row, and then the number of rows. */
    private final long[] groupStarts;

    // The part's rows are those from the one up to the other.
    private final long firstRow;
    private final long endRow;

    private int group;
    private long row;

    /** Takes over a stream that is at the start of a shard's file. */
    static ParquetTable open(InputStream content, TableShard shard) throws IOException {
        try (content) {
            FilePart part = shard.part() == null ? TemporaryCopy.of(content) : shard.part();
            return new ParquetTable(part, shard.file(), Runtime.getRuntime().maxMemory() / HEAP_PARTS, CUT_ROWS);
        }
    }

    /** Cuts a row group only at a multiple of {@code cutRows}. */
    ParquetTable(FilePart part, String file, long maxGroupBytes, int cutRows) throws IOException {
        super(file);
        this.maxGroupBytes = maxGroupBytes;
        this.part = part;
        ParquetInput input = new ParquetInput(part.fileBytes(), part::open);
        try (SeekableInputStream stream = input.newStream()) {
            ParquetMetadata footer = ParquetFileReader.readFooter(input, options, stream);
            metadata = footer.getFileMetaData();
            groups = footer.getBlocks().stream()
                    .filter(block -> block.getRowCount() > 0)
                    .toList();
            pandasIndex = pandasIndex(metadata);
        } catch (IOException | RuntimeException e) {
            close();
            throw unreadable(e);
        }
        groupStarts = new long[groups.size() + 1];
        for (int i = 0; i < groups.size(); i++) {
            groupStarts[i + 1] = groupStarts[i] + groups.get(i).getRowCount();
        }
        firstRow = rowAt(part.start(), cutRows);
        endRow = rowAt(part.end(), cutRows);
        row = firstRow - 1;
        columns = metadata.getSchema().getFields().stream()
                .map(field -> field.getName().strip())
                .toList();
        List<ColumnDescriptor> leaves = metadata.getSchema().getColumns();
        for (int i = 0; i < leaves.size(); i++) {
            if (leaves.get(i).getPath().length == 1 && leaves.get(i).getMaxRepetitionLevel() == 0) {
                chunks.put(leaves.get(i).getPath()[0], i);
            }
        }
        used = new boolean[columns.size()];
        usedBytesByGroup = new long[groups.size()];
        loaded = new ParquetColumn[columns.size()];
    }

    /** Tells whether a stream starts as a Parquet file does, and leaves it where it was. */
    static boolean isAtStartOf(PushbackInputStream in) throws IOException {
        String magic = peek(in, MAGIC_BYTES);
        // A pipe is waited on for no more bytes than are needed.
        return START.matcher(magic.equals("PARE") ? peek(in, START_BYTES) : magic)
                .matches();
    }

    private static String peek(PushbackInputStream in, int length) throws IOException {
        byte[] bytes = in.readNBytes(length);
        in.unread(bytes);
        return new String(bytes, StandardCharsets.ISO_8859_1);
    }

    /** An index that is only a range is described by an object, and has no column. */
    private static Set<String> pandasIndex(FileMetaData metadata) throws JacksonException {
        Set<String> names = new HashSet<>();
        String description = metadata.getKeyValueMetaData().get("pandas");
        if (description != null) {
            JsonMapper python = JsonMapper.builder()
                    .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
                    .build();
            for (JsonNode column : python.readTree(description).path("index_columns")) {
                if (column.isTextual()) {
                    names.add(column.asText().strip());
                }
            }
        }
        return names;
    }

    @Override
    List<String> columns() {
        return columns;
    }

    @Override
    boolean isIndex(int column) {
        return super.isIndex(column) || pandasIndex.contains(columns.get(column));
    }

    @Override
    boolean next() {
        if (row + 1 == endRow) {
            return false;
        }
        row++;
        while (row >= groupStarts[group + 1]) {
            group++;
            Arrays.fill(loaded, null);
        }
        return true;
    }

    @Override
    String text(int column) {
        try {
            return cells(column).text(row - groupStarts[group]);
        } catch (IOException | RuntimeException e) {
            throw unreadable(e);
        }
    }

    @Override
    double plainNumber(int column) {
        try {
            return cells(column).number(row - groupStarts[group]);
        } catch (IOException | RuntimeException e) {
            throw unreadable(e);
        }
    }

    @Override
    boolean isQuoted(int column) {
        return metadata.getSchema().getType(column).asPrimitiveType().getPrimitiveTypeName()
                == PrimitiveType.PrimitiveTypeName.BINARY;
    }

    @Override
    Location row() {
        return new Location(file + ", row ", row + 1, "");
    }

    @Override
    public void close() throws IOException {
        options.getCodecFactory().release();
        if (part instanceof TemporaryCopy copy) {
            copy.close();
        }
    }

    /** Returns the row that stands for an offset. It never falls as the offset rises, so parts cannot overlap. */
    private long rowAt(long offset, int cutRows) {
        long rows = groupStarts[groups.size()];
        if (offset == part.fileBytes()) {
            return rows;
        }
        long even = (long) ((double) offset / (double) part.fileBytes() * (double) rows);
        int found = Arrays.binarySearch(groupStarts, even);
        long start = groupStarts[found < 0 ? -found - 2 : found];
        return start + (even - start) / cutRows * cutRows;
    }

    /** Returns a row of the file as one of a row group, or the nearest that the group has. */
    private long inGroup(long rowInFile, int number) {
        return Math.max(0, Math.min(rowInFile, groupStarts[number + 1]) - groupStarts[number]);
    }

    private ParquetColumn cells(int column) throws IOException {
        ParquetColumn cells = loaded[column];
        if (cells == null) {
            cells = load(column);
            loaded[column] = cells;
        }
        return cells;
    }

    /** A reader's every call takes time by the columns in its footer, so it gets a footer with only this chunk. */
    private ParquetColumn load(int column) throws IOException {
        Type field = metadata.getSchema().getType(column);
        Integer chunk = chunks.get(field.getName());
        if (chunk == null) {
            throw refusalOf(column, "holds lists, maps or structures. Flatten it");
        } else if (!used[column]) {
            checkChunks(column, chunk);
            used[column] = true;
        }
        ParquetPages pages = ParquetPages.of(
                part,
                groups.get(group).getColumns().get(chunk),
                inGroup(firstRow, group),
                inGroup(endRow, group),
                metadata.getCreatedBy());
        BlockMetaData block = new BlockMetaData();
        block.setRowCount(pages.rows());
        block.addColumn(pages.description());
        MessageType schema = new MessageType(metadata.getSchema().getName(), field);
        ParquetMetadata footer =
                new ParquetMetadata(new FileMetaData(schema, Map.of(), metadata.getCreatedBy()), List.of(block));
        ParquetInput input = pages.input(part);
        // The reader holds only the stream, and the codecs, which this table closes.
        try (SeekableInputStream stream = input.newStream()) {
            ColumnReadStoreImpl store = new ColumnReadStoreImpl(
                    ParquetFileReader.open(input, footer, options, stream).readNextRowGroup(),
                    new DummyRecordConverter(schema).getRootConverter(),
                    schema,
                    metadata.getCreatedBy());
            return new ParquetColumn(store.getColumnReader(schema.getColumns().get(0)), pages.firstRow());
        }
    }

    /** Looks at every row group, so that a refusal comes with the first row. */
    private void checkChunks(int column, int place) {
        for (int i = 0; i < groups.size(); i++) {
            ColumnChunkMetaData chunk = groups.get(i).getColumns().get(place);
            if (chunk.isEncrypted()) {
                throw refusalOf(column, "is encrypted, and Atoll takes no keys. Write it without encryption");
            } else if (MISSING_CODECS.contains(chunk.getCodec())) {
                throw new BadInputException(file + " is compressed with the codec " + chunk.getCodec()
                        + ", which Atoll cannot read. Write it with Snappy, Zstandard, gzip or LZ4.");
            }
            double share = (double) (inGroup(endRow, i) - inGroup(firstRow, i))
                    / (double) groups.get(i).getRowCount();
            usedBytesByGroup[i] += (long) (share * (double) chunk.getTotalSize());
            if (usedBytesByGroup[i] > maxGroupBytes) {
                throw new BadInputException(file + " has a row group whose columns in use take more than "
                        + (maxGroupBytes >> 20) + " MiB, a quarter of the heap. Raise --memory, --ignore some columns,"
                        + " or write smaller row groups.");
            }
        }
    }

    private BadInputException refusalOf(int column, String reason) {
        return new BadInputException(
                file + ": the column " + Excerpt.of(columns.get(column)) + " " + reason + ", or --ignore it.");
    }

    private BadInputException unreadable(Exception cause) {
        String reason;
        if (cause instanceof BadInputException refusal) {
            return refusal;
        } else if (cause instanceof ParquetCryptoRuntimeException) {
            reason = "It is encrypted, and Atoll takes no keys. Write it without encryption.";
        } else if (cause instanceof UnsupportedOperationException) {
            reason = "It uses a feature that Atoll cannot read: " + Excerpt.of(String.valueOf(cause.getMessage()));
        } else if (cause instanceof JacksonException) {
            reason = "The description that pandas gave it is not JSON, so its index is not known. Write it again.";
        } else {
            reason = "It may be damaged or cut short: " + Excerpt.of(cause.toString());
        }
        return new BadInputException("Cannot read " + file + " as Parquet. " + reason, cause);
    }
}
